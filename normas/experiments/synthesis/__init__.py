"""Find norms that prevent conflicts, by watching a model run."""
