"""The timelines and time budgets of `motion-predict --report`.

- `files.py` keeps a run's events, and saves the page and the CSV file at its end.
- `page.py` fills in `page.html`.
- `budgets.py` counts each class's seconds and bouts.
"""
