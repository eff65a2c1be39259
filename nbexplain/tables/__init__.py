"""Reading CSV, Markdown, ARFF, workbooks and DataFrames into one kind of Table."""
