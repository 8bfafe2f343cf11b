"""Finding what cleaning takes out of speech: fillers, fluffs and long pauses."""
