"""The review report: one HTML file that opens offline."""
