"""From those measurements to the curves that `propose` reads: the cues, and the taught models."""
