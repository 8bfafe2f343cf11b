"""Placing recordings on a common clock, by their sound and their timecode. Start at `place.line_up`."""
