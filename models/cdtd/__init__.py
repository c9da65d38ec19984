"""CDTD: causal domain-invariant temporal dynamics, a few-shot method on frozen per-step features.

The first phase learns from base classes: a variational model of the features' dynamics, and then a
classifier on its latents. The second phase adapts both to a few clips of novel classes.
`docs/methods/cdtd.md` lists our decisions where the paper is silent. Equations are the paper's.

Shapes are written with B clips, T steps, F features, d latents and E episodes. z is a frame's
latents, and z^u those of its domain.

The model:

- `settings.py` has its settings, and the specs of the jobs.
- `model.py` has the representation and the classifiers, built from `layers.py` and `prior.py`.

The first phase's jobs:

- `dynamics.py` trains the representation, and `classify.py` the classifier.
- `evaluate.py` scores test clips with that classifier.

The second phase:

- `solver.py` solves episodes. It adapts the representation by `adapt.py`, and then fits one of
  `heads.py`. The `clip` head's regression is in `residual.py`.
- `choose.py` is the job that tries the settings, and `episodes.py` the one that scores queries.

The jobs that look into the model:

- `known_answer.py` trains it on the sequences of `processes.py`, whose true latents are known.
- `compare.py` compares a base model with a novel one, and `shapes.py` lists its layers.
"""
