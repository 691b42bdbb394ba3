"""Which rows a figure is about: splits, folds, groups, periods and weights."""
