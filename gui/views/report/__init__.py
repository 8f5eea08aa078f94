"""Choosing a report, drawing its pictures and putting it on pages."""
