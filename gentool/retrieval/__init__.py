"""Finding the passages of a collection that bear on a question. Nothing here uses torch."""
