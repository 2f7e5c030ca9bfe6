"""What came of a study: tables, plots, significance tests and the report."""
