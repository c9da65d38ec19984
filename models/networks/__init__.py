"""The motion paper's network: backbones, their fusion, and the heads. Nothing here trains.

- `settings.py`: `NetworkConfig`, which is a saved network's `model.json`.
- `inputs.py`: turns stored clips into the floats that a network is tested on.
- `preprocessing.py`: the square around the motion that compact networks see.
- `encoder.py`: one backbone for each stream, fused into an embedding.
- `heads.py`: the text head with its adapter, and the other heads' layers.
- `network.py`: the encoder and the heads together, as a model that can be saved.

Equation numbers are the paper's. The planner imports `settings.py`, so neither it nor this file
imports torch.
"""
