"""The practice page. Its questions, answers and hints are worked out here, so its script only looks things up."""
