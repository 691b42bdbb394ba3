"""A formula written as SQL and as Python."""
