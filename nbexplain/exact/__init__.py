"""Expressions that are never simplified, and what they are worth: exactly, in order, and in decimals."""
