"""What is told of a solution, of marks and of an exam, as Documents and JSON."""
