"""Opening tables and examples, and writing projects, reports and exports."""
