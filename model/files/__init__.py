"""Reading tables, and writing projects, reports and exports."""
