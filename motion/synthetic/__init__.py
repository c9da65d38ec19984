"""The demo's footage: seeded videos of articulated figures, with domains and privacy attributes.

- `actions.py` has each action's key poses. To add an action, give it a line in `ACTIONS`.
- `clips.py` has a dataset's settings, and lists its clips without rendering them.
- `figure.py` poses, dresses and draws one figure.
- `render.py` puts figures before a backdrop and a camera, and writes the video.
- `job.py` is the workflow's job that renders a dataset.
- `room.py` films people who recur, and `sample.py` writes the tutorials' footage with it.

`motion.datasets.formats.synthetic` makes a dataset of these clips. Nothing here imports it.
"""
