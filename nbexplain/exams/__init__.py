"""Exams: a search for variants of a problem that make fair questions. `variant.make_exam` is the way in."""
