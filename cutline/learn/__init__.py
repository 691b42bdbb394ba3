"""What the course is given to run on. The lessons and exercises themselves are in `web/static/`."""
