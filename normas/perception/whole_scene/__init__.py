"""A chat model reads a scene in one request, and quotes the words that show each fact."""
