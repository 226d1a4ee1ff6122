"""From tables and texts to a vocabulary and examples: all that is learned by counting."""
