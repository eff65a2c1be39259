"""Expressions that are never simplified, and their values: as closed forms, as intervals and in decimals."""
