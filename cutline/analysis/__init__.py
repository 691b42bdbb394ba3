"""Predictions and settings to results: the one path that the pages, the CLI and the report share."""
