"""The underground renewal study."""
