"""The practice page: what it asks, accepts and hints at, worked out here so that its script only looks things up."""
