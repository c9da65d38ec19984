"""The jobs of the descriptors learner. `docs/methods/descriptors.md` has its method.

The descriptors themselves are computed by `motion/descriptors/`, since a saved model needs them
too. Nothing here imports torch.

- `settings.py` has the specs of the jobs.
- `ridge.py` fits the classifier, and `folds.py` makes the folds on which it chooses its settings.

The jobs run in this order:

- `vocabulary.py` learns a stream's vocabulary from training clips.
- `vectors.py` computes the Fisher vectors of a batch of clips.
- `classify.py` fits the classifier and scores test clips. `pack.py` fits it and saves a model.
"""
