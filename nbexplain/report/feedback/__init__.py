"""Marks put into words: each student's feedback, and the lecturer's summary and spreadsheets."""
