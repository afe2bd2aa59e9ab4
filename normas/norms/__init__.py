"""The engine as Python objects."""
