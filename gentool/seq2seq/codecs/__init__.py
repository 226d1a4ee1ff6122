"""For each kind of source, how records become arrays and how tokens become text."""
