"""From a table, and perhaps a template, to a checked text."""
