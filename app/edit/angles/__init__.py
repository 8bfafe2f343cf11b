"""Choosing the camera: the search over the whole take, and the reason for each shot."""
