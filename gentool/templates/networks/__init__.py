"""The HSMM and the planner."""
