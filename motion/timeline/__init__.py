"""Label every moment of a recording."""
