"""Results told as a Document, and Documents written in each format."""
