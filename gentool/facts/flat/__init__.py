"""Reading the facts of one entity, whose values may be said in other words."""
