"""Train a model of some kind. The same line, run again, resumes it.

\b
Example:
  gentool train hsmm pairs.jsonl --out model
"""
