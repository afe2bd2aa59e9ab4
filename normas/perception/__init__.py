"""From stories and photos to facts."""
