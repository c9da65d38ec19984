"""Cut one source into windows, each of which a model sees as one clip.

- `sliding.py` walks all of a source in windows.
- `bouts.py` finds the bouts of motion in a source, and walks only those.
- `cutter.py` holds the frames that windows still need, and shares flow among windows.
- `frames.py` reduces each frame for the streams, and `activity.py` tells whether it moves.
- `window.py` has a window itself, and how a model scores it.
- `spacing.py` says how long windows are, and how far apart.
"""
