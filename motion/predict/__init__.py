"""Run a saved model on clips, recordings and cameras. Nothing here imports torch.

Each part imports only those below it:

- `api.py` has `motion.load_model`, and the `predict` and `watch` of what it returns.
- `live/` follows several sources at once, and reports what goes wrong with them.
- `events.py` joins scored windows into events.
- `windows/` cuts one source into windows, or into bouts of motion, and scores a window.
- `saved/` has a saved model's files, its interface, its kinds and their loader.
- `formats/` has a file for each output format of `motion-predict`.
- `report/` has the page of timelines and time budgets.
- `tracks.py` sorts a recording's events into each person's bouts.
- `results.py` has what comes out: a window's `Prediction`, and an `Event`.
"""
