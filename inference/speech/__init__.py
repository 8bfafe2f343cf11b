"""Finding speech in a sound, and preparing it for Whisper."""
