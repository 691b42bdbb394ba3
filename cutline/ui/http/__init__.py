"""The routes that the pages call."""
