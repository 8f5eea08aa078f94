"""Reads a workbook's sheets as their user sees them.

The calamine library gives the values. The *markup* that it omits (hidden rows and columns, merged
cells, percentage formats, errors) is read here.
"""
