"""The live panel's data and backdrops. Its JavaScript is in `web/static/explorer*.js`; neither knows Streamlit."""
