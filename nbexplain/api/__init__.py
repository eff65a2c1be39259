"""The public functions, and the results that they return. The commands only pass arguments to these."""
