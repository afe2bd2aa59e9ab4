"""Adapt a local model to the sentences of a rule file."""
