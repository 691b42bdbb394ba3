"""A review as a notebook's live cell."""
