"""Timelines with unknowns: the engine runs their completions, and these modules compare them."""
