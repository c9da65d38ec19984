"""What a table's column can ask of a learner. Each task has a file."""
