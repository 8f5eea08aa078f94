"""Reads the grids of a microplate as a table with a row for each well."""
