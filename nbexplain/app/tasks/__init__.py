"""What workers do. Each task takes an Errand, calls the library, and leaves its result in the work's folder."""
