"""Backbones. Each maps clips [B, C, T, H, W] to features for each step, [B, steps, features].

- `settings.py`: `Architecture`, which names a backbone and gives its size.
- `base.py`: the interface, and `build_backbone`.
- `i3d.py`, `x3d.py`, `r2plus1d.py`: video models. `compact.py` is a small stem for I3D and X3D.
- `layers.py`: the kernels' order in memory, and a convolution that is quick on single frames.
- `image.py`, `clip.py`: image models of timm and open_clip. `frames.py` runs them on each frame.
- `custom.py`: a user's own backbone, which needs no change here (`docs/reference/extending.md`).
- `download.py`: the job that fetches published weights.

To add a backbone to the project, write `NAME.py` with a function `build(architecture, kind)` that
returns a `Backbone`, and add `NAME` to `BACKBONES` in `settings.py`. If it has published weights,
keep what they fit in its attribute `model`, and add a function `published_weights(architecture)`.

The planner imports `settings.py`, so neither it nor this file imports torch.
"""
