"""Keeps a lecturer's own text true in every variant. `variant_text` is the way in."""
