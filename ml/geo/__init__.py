"""Geometry that more than one study needs."""
