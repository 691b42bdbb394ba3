"""One folder for each task: it chooses a rule on some rows, and assesses it on any."""
