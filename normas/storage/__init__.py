"""Files as people save them, versioned formats and journals."""
