"""The bar, the menus and the other controls, as blocks."""
