"""Helpers that know nothing of editing: time, errors, progress, files, threads, the log."""
