"""All contact with Streamlit."""
