"""Stored results and statistics."""
