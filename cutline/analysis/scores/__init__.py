"""How a model ranks some rows, whatever the rule."""
