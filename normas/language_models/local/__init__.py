"""Hugging Face models that run in this process."""
