"""The tunnel advance study."""
