"""Preferences, colours, and what the desktop needs to know."""
