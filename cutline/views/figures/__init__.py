"""Charts as Plotly dictionaries."""
