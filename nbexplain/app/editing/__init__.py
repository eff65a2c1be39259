"""The problem file as a form shows it, and the edits that a form makes to it."""
