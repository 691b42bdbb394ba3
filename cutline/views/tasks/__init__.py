"""One presenter for each task, which its page, the report, the notebook cell and the terminal share."""
