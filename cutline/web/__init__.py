"""What runs in the browser, and the HTML that it runs on. The app and the report use the same files."""
