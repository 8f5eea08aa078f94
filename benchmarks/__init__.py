"""Times Slopewise against its peers in one run: `python -m benchmarks`."""
