"""The window's frame, bars and dialogs."""
