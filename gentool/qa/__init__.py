"""Reading comprehension: the span of a text that answers a question."""
