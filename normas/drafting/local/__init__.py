"""Drafting with no chat model: patterns find the parts, and an entailment model weighs them."""
