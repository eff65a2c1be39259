"""Making Word files with pandoc."""
