"""Footage is decoded in other processes, so that a crash or a hang on a bad file never costs the window."""
