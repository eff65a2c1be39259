"""Grading a class: its responses, the review, and the lecturer's decisions."""
