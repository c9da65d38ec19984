"""A backbone with its preprocessing and its heads."""
