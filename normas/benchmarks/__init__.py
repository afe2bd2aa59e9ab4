"""Suites that measure the hybrid against the same model alone."""
