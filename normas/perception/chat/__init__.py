"""A chat model as a perceiver."""
