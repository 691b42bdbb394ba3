"""Results to sentences, tables and charts, as blocks that the pages, the report and the terminal each lay out."""
