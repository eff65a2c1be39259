"""Documents into pages, slides and files. Nothing here knows of Bayes."""
