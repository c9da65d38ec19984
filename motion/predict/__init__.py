"""Run a saved model on clips, recordings and cameras. Nothing here imports torch.

Each part imports only those below it:

- `api.py` has `motion.load_model`, and the `predict`, `watch` and `alerts` of what it returns.
- `saved/` has a saved model's files, its interface, its kinds and their loader.
- `engines/` has the two ways of running one: on windows, or by following people.
- `live/` reads several sources at once, and reports what goes wrong with them.
- `people/` follows the people in one source, for a timeline model's events, windows and alerts.
- `events.py` joins scored windows into events.
- `windows/` cuts one source into windows, or into bouts of motion, and scores a window.
- `formats/` has a file for each output format of `motion-predict`.
- `report/` has the page of timelines and time budgets.
- `tracks.py` sorts a recording's events into each person's bouts.
- `results.py` has what comes out: a window's `Prediction`, an `Event`, and an `Alert`.
"""
