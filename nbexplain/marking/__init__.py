"""Marking: the sheet evaluated again with a student's own figures, or with a named mistake."""
