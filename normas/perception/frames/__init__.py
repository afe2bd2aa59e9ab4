"""Read a strip, or a list of frames, as a story over time."""
