"""What an old underground works should become."""
