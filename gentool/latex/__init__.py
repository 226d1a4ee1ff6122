"""Formulas: their tokens, their grammar and their rendering."""
