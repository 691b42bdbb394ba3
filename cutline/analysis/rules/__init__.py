"""The kinds of rule, how they are chosen, and how they are written down."""
