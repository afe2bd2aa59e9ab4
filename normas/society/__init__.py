"""Building blocks for Mesa models with norms."""
