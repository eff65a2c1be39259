"""Turns solutions, marks and exams into Documents and JSON."""
