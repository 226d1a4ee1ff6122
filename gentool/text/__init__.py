"""Tokens, phrases and the little English that the models cannot learn."""
