"""Corpora in columns, with one token a line."""
