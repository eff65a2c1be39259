"""Marks told to a student, and to the lecturer."""
