"""What an agent can foresee of its options."""
