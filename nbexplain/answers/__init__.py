"""What people type as an answer: figures, chains, formulas and labels."""
