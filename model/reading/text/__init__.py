"""Splits a text file into rows of cells, detecting its encoding, separator and comments."""
