"""Results to Plotly figures, as plain dictionaries: building Plotly's own objects would cost more than the analysis."""
