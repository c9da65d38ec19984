"""`motion doctor`: find in a minute what would fail after hours in a queue."""
