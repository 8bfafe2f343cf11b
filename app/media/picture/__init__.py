"""From a decoded frame to the picture that is shown: its size, colour, crop and captions."""
