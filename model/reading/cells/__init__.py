"""Turns the text of cells into numbers, dates and labels, a whole column at a time."""
