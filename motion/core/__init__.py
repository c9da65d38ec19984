"""What every other package uses: errors, files, settings, messages, and how a job is run."""
