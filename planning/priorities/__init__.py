"""The studies read together: which places to attend to first."""
