"""The names by which the pages and the server find each other."""

API = "cutline-api"
ASSETS = "cutline-assets"
COURSE = "cutline-course"
COOKIE = "cutline_visitor"
# Another site cannot send a header of its own choice. Without cookies, this one holds the session's secret.
HEADER = "x-cutline-visitor"
PAGE_HEADER = "x-cutline-page"
