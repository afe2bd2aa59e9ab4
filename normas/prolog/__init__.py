"""The bridge to SWI-Prolog, and terms as Python values."""
