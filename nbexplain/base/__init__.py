"""What every layer uses: errors, limits, files, TOML and phrases."""
