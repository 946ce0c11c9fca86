"""Uploaded files, and how each was read."""
