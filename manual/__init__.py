"""Generate the parts of the manual that come from docstrings."""
