"""What `motion study` runs in a process of its own."""
