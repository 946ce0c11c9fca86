"""Street and facade quality from photos."""
