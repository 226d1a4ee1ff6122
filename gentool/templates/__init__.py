"""The template model: a hidden semi-Markov model that words a plan of a table's fields.

A *slot* is something that a table lets a text say. An *anchor* is a stretch of text that says a
slot, or ends a sentence; it is one token. A text's anchors, in order, are its *plan*, and the plain
words between two anchors are a *gap*. A *template* is a plan with the wording of its gaps.
"""
