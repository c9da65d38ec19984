"""A saved model: a folder with `model.json` and `model.safetensors`.

- `settings.py` names the folder's files, and has what every kind of model records.
- `base.py` has `SavedModel`, the one interface that the rest of prediction uses, and
  `WindowModel`, for the kinds that score a clip's streams.
- `descriptors.py` runs a descriptors model on our own kernels.
- `timeline.py` has the model that follows people.
- `graph.py` runs a model that was trained with torch as its ONNX graph.
- `torch_model.py` is the interface for running such a model with torch, which `models.export` does.
- `loader.py` opens a folder. It alone asks which kind of model that holds.

To add a kind that needs no torch, subclass `NativeModel` in a new file here, which is found by
itself, and `WindowModel` too if it scores clips. Give the class and its `ModelConfig` the same new
`kind`. The job that a learner's `save` plans then writes such a folder, as
`models/descriptors/pack.py` does. All these files are imported whenever a model is opened, so a
heavy library is imported by the method that needs it.
"""
