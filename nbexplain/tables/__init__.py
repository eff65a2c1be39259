"""Files and DataFrames of any ordinary form, read into one kind of Table."""
