"""What a user takes away: the report, text for a terminal, JSON, CSV, a notebook cell and the course."""
