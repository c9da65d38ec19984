"""The one training loop, its batches, and the jobs that train and evaluate networks.

Jobs, whose specs are in `settings.py`:

- `supervised.py`, `adapt.py` and `attack.py` each train a network by their own losses.
- `evaluate.py` scores test clips, and `profile.py` measures a model's cost.

What they are made of, in the order of the data:

- `clips.py` reads clips, `batches.py` says which come at each step, and `prefetch.py` loads ahead.
- `augment.py` turns a batch into inputs, with `crops.py` and `affine.py`. `labels.py` adds labels.
- `objective.py` is the interface of a model with its losses, and `losses.py` has the paper's.
- `loop.py` trains an objective. `trainer.py` takes each step, with `optimisers.py` and
  `batch_norm.py`. `curve.py` sums up each epoch. `checkpoint.py` and `time_limit.py` let a
  run resume. `compiling.py` applies `torch.compile`.
- `scoring.py` scores clips with a trained network.
- `runs.py` builds a run's first network, and saves the finished run.

A step only queues work for the GPU, and waits for none of it. Augmentation is drawn on the host,
every copy leaves from pinned memory, and the losses are read once an epoch. Our convolutions keep
their channels last, and AdamW is fused. With several GPUs, torch's synchronised BatchNorm does
wait.

To train by other losses, write a job like `adapt.py`: a subclass of `Objective`, and a `main` that
gives it to `train`. A learner in `workflow/learners/` then plans that job.

The planner imports `settings.py`, so neither it nor this file imports torch.
"""
