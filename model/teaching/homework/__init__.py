"""Homework that is set, answered and marked with nothing but files."""
