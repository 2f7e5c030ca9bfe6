"""Tables and JSON, with one document a record."""
