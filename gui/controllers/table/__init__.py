"""Editing the table."""
