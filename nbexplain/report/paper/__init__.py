"""An exam told as a paper, a key and a quiz."""
