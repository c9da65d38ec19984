"""Class names and their descriptions, as the vectors that a network's text head is trained on.

- `settings.py`: the `text` section of config, and the specs of this package's jobs.
- `descriptions.py`: reads the files that describe classes.
- `describe.py`: the job that has a language model write the descriptions that no file has.
- `language_models.py`: asks that model, at an endpoint or on this machine.
- `encoders.py`: loads the frozen text encoder.
- `bank.py`: the job that encodes names and descriptions into a *text bank*.

The planner imports `settings.py` and `descriptions.py`, so neither they nor this file import torch.
"""
