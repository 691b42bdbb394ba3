"""A visitor's data sets and settings, and what changes them."""
