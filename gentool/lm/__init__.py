"""Language models: a Transformer, and n-grams."""
