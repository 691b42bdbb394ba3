"""What a review does in Python alone: its live cell, its policy, and the app on its data."""
