"""The timelines on which a society is judged, and the history that they follow."""
