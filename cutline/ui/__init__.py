"""Navigation, visitors' state and shared widgets: with `app.py` and `pages/`, all that touches Streamlit."""
