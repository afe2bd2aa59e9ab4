"""The live app, whose pages need the `app` extra."""
