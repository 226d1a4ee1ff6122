"""Documents from large tables: choose and order the cells, then say them."""
