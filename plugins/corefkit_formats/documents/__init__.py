"""Prose, as people save it."""
