"""What local and hosted chat models share: messages, thinking, and the budget of a reply."""
