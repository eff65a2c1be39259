"""Reading the Markdown and TeX that a lecturer types."""
