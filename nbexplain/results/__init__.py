"""What each job returns: a result that can write and save itself. The commands only pass arguments to these."""
