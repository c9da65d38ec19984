"""The jobs of the descriptors learner. `docs/methods/descriptors.md` has its method.

The descriptors themselves are computed by `motion/descriptors/`, since a saved model needs them
too. Nothing here imports torch.

- `settings.py` has the specs of the jobs.
- `ridge.py` fits the classifier, and `folds.py` makes the folds on which it chooses its settings.

The jobs run in this order:

- `vocabulary.py` learns a stream's vocabulary from training clips.
- `vectors.py` computes the Fisher vectors of a batch of clips.
- `classify.py` fits the classifier and scores test clips. `pack.py` fits it and saves a model.

One job fits the vocabularies of all folds, and one encodes a clip by them all, so that its patches
are described only once.

Why the method is no larger, by cross-validation inside the training clips of JHMDB and MSR:

- Leaving the camera's motion in costs 3 points on JHMDB. An affine camera model gives no clear
  gain, and neither does following the flow along trajectories.
- 256 or 512 Gaussians, more fields or 8,000 patches gain under 1 point, or lose.
- The probe's ResNet-18 features of drawn flow and MHI, as a further stream, gain at best 1.4 points
  on JHMDB and none on MSR. Without them the model needs no torch.
"""
