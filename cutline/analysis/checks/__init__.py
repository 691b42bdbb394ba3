"""What a model is checked for before it is signed off."""
