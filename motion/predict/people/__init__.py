"""Follow the people in one source with a timeline model. It all runs in the source's own thread.

- `moments.py` gives what the model knows at each step, and `notices.py` says when that is in doubt.
- `windows.py` averages the steps' probabilities over a clip, or over each window.
- `rules.py` checks which alerts a user asks for, and `alerts.py` raises them.
"""
