"""Finds who speaks when, and which camera shows them, from the cached levels and samples."""
