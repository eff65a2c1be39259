"""What is asked and what is known: the problem file, the conventions, and tables turned into counts."""
