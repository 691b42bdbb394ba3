"""The live panel's data and backdrops, for the app, the report and the notebook."""
