"""Bar charts and plots, made of the shapes that every format can draw."""
