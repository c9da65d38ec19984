"""Save a model that was trained with torch, so that `motion.predict` can run it without.

This package serves only such models. Any other kind has a job of its own that saves it, and a
`NativeModel` in `motion/predict/saved/` that opens it.

- `pack.py` is the job that saves a study's network, probe or CDTD model, and `settings.py` has its
  spec. A descriptors model has a job of its own, `models/descriptors/pack.py`.
- `facts.py` measures what a model records of its training clips.
- `recogniser.py` joins frozen encoders and their head into one model.
- `runners.py` runs a saved model with torch, for `--labels`, `--upgrade` and models with no graph.
- `onnx_graph.py` exports the graph that runs without torch.
"""
