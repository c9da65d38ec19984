"""What the training loop can train. Each module is a job of its own."""
