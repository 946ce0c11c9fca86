"""The street quality study."""
