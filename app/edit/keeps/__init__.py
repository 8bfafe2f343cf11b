"""Choosing which spans stay in a reel, and where their edges fall."""
