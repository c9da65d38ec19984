"""Label Studio: `tasks.py` reads its JSON in any layout, and `regions.py` the intervals in it."""
