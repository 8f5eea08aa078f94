"""Least squares on a table, kept in blocks so that an edit redoes one block."""
