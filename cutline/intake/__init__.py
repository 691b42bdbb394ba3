"""From the bytes of a file to validated predictions: read a table, understand its columns, check its rows."""
