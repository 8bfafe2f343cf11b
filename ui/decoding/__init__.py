"""Decoding pictures and sound in workers, so that a crash or a hang on a bad file never ends the window."""
