"""Readers of the user's own files, other than DEMs."""
