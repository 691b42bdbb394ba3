"""A rule in words, with what it saves, how sure that is, and its SQL and Python."""
