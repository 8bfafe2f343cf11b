"""The trials of docs/safety.md."""
