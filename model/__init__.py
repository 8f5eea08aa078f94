"""Slopewise without its window: tables, fits, files and commands."""

__version__ = "1.0.0"
