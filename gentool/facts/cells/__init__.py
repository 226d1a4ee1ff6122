"""The reader for tables of [entity, field, value] cells."""
