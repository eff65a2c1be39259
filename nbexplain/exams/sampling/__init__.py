"""Drawing the data and the queries of a variant at random. The search decides whether to keep what is drawn."""
