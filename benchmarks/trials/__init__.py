"""Seeded robustness trials: kills, damaged files and random edits. docs/safety.md has the results."""
