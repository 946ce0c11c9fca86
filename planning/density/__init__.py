"""The road density study."""
