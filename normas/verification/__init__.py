"""Search the situations and timelines of a rule set for faults, or of two for differences."""
