"""Exams: a search for variants of a problem whose sheets make fair questions."""
