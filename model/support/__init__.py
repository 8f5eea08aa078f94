"""What every layer uses: array types, translation, progress and formatting."""
