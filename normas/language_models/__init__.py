"""Local and hosted models, and the cache, budget and retries that wrap them."""
