"""Preferences, the theme, the clipboard and integration with the desktop."""
