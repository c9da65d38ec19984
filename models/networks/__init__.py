"""The motion paper's network: backbones, their fusion, and the heads. Nothing here trains.

- `settings.py`: `NetworkConfig`, which is a saved network's `model.json`.
- `inputs.py`: turns stored clips into the floats that a network is tested on.
- `preprocessing.py`: the square around the motion that compact networks see.
- `encoder.py`: one backbone for each stream, fused into an embedding.
- `heads.py`: the text head with its adapter, and the other heads' layers.
- `network.py`: the encoder and the heads together, as a model that can be saved.

Equation numbers are the paper's. The planner imports `settings.py`, so neither it nor this file
imports torch.

The recipe for little data is in `docs/methods/networks.md`. It leaves out the following, each of
which was one run on held-out training clips. Such runs differ by about 3 points by luck alone.

- AdamW without Muon is as good on JHMDB after 1,200 steps, and 8 points worse on MSR after 500.
- 12 or 16 steps in place of 8 gain nothing on JHMDB, whose clips often repeat frames.
- Mixup, dropping a stream at random, and erasing with more decay and dropout each fit fewer
  training clips, and lose 3 to 9 points.
- X3D with its hidden head is 9 points worse on JHMDB after 400 steps.
"""
