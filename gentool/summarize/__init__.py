"""Extractive summaries: scoring a text's sentences, and choosing among them."""
