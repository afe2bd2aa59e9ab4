"""The small English that is read exactly, with no chat model."""
