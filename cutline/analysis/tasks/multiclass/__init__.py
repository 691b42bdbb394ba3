"""One class out of several for each row."""
