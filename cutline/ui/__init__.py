"""The app: visitors' state, the controls, the routes, and the one folder that touches Streamlit."""
