"""What the user asked for: layers of config, their schema, and the layouts of tables."""
