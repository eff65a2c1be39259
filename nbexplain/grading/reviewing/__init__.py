"""The review: what a lecturer should look at, what they decide, and which answers each decision settles."""
