"""From the bytes of a file to predictions, in four steps.

`read` makes a table, `column` and `fit` profile each column, `propose` gives each a role with a reason, and `build`
checks the rows. Names are data, in `vocabulary`.
"""
