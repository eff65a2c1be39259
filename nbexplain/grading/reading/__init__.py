"""Reading a class's responses: who each row is, and which question each column answers."""
