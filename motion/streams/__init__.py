"""From frames to motion: recipes, flow methods, motion history, and protection."""
