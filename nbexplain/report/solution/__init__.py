"""A solved problem told section by section."""
