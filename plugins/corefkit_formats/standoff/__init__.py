"""Corpora whose annotation is markup, or points into the text by offsets."""
