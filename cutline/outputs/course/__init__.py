"""The course's words, and the course as one file."""
