"""Results in words and tables, written once for the window, reports and commands."""
