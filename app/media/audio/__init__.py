"""Decoding, measuring and mixing sound."""
