"""One run of any Mesa model: how it is made, what it gives, and what it takes to repeat it."""
