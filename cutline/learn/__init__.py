"""The lessons of the Learn page: data, figures and words, with no Streamlit."""
