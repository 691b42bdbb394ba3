"""A yes/no truth, or one class or label against the rest."""
