"""Chains for people to look at."""
