"""Describe one person's motion in a step, as `N_FEATURES` numbers.

- `present.py` describes the step alone: the shape of what changed, and its flow.
- `past.py` compares it with the person's path and trails.
- `describer.py` puts both together.
- `scales.py` has the units that they share.

Mirroring the picture changes no feature. None tells a place, but for the distance to the nearest
edge, by which someone who leaves is told from someone who stops. So a model serves in any part of
a wider picture. Areas are in square sides of the picture, and speeds in sides a second.
"""

N_FEATURES = 114
