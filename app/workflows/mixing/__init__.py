"""Working out the sound mix from the sources' levels and a few seconds of their waveforms."""
