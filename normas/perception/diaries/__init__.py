"""Read scenes as the steps of a timeline."""
