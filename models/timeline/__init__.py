"""Train the timeline model, which `motion/timeline/` runs.

- `examples.py` gives each person's steps their labels, and `grammar.py` counts how those go on.
- `batches.py` draws and distorts stretches of steps, and `network.py` is the network in torch.
- `training.py` has the loop, and `train_timeline`, which does all of this.

The workflow's jobs have their specs in `settings.py`:

- `measure.py` decodes a recording, and `files.py` has the file that it leaves.
- `fit.py` trains on such files, and `evaluate.py` labels others.
- `pack.py` gives a study's model the thresholds of its alerts.

Why the model is as it is, by cross-validation over the recordings of `docs/methods/timelines.md`:

- Extra trees on the same kind of features are about 5 points less accurate, and 10 lower in F1.
- A recurrent network, silhouettes, larger frames and altered copies of the recordings gain nothing.
- The place in the picture gains nothing as a feature, and loses most falls in a wider picture.
"""
