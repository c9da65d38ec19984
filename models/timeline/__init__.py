"""Train the timeline model, which `motion/timeline/` runs.

- `examples.py` gives each person's steps their labels, and `grammar.py` counts how those go on.
- `batches.py` draws and distorts stretches of steps, and `network.py` is the network in torch.
- `training.py` has the loop, and `train_timeline`, which does all of this.
"""
