"""Learn norms from watching acts and sanctions."""
