"""Kinds of mind: ways to choose among options, under an institution's norms."""
