"""Runs of a study, and their results."""
