"""Finds the structure of a text or a sheet: which rows are header, data, totals and so on.

The *header* is the row of column names, and a *title* is a line of text above a header. A *block*
is a run of data rows, and a *section heading* is a line that starts a block below the header.
"""
