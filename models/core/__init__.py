"""What every other package of `models` uses. It imports none of them.

- `examples.py`: the clips that a job is given, and the frames that it is scored on.
- `device.py`: the CPU or GPU that a job computes on.
- `ranks.py`: the processes of a job that has several GPUs.
- `saving.py`: a model as a folder of weights and settings.
- `user_code.py`: importing a user's backbone from the working folder.

The planner imports `examples.py` and `user_code.py`, so neither they nor this file import torch.
"""
