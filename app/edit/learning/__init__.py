"""Learning from what the user has locked, with no teaching step."""
