"""Grading a class. docs/grading.md states the rules.

`reading/` turns a table into each student's answers. `gradebook` marks them, each against its own variant, and sends
what is doubtful to review. `reviewing/` reads the lecturer's decisions, and finds what each is about.
"""
