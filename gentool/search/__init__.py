"""The one beam search, over a small step interface."""
