"""Carrying out a plan: each step once, on the workers, and only if the cache lacks it."""
