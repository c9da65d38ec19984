"""Write the files of features that tests learn from."""

import json

import numpy as np

from models.features.files import save_features
from models.features.settings import FeatureSource

CLASSES = list("abcd")


def write_features(folder, name, per_class=6, seed=0, spoilt=()):
    """Write features [5, 8] that lie around a point for each class, and return their source.

    The clips are `a0`, `a1` and so on. Those whose ids are in `spoilt` lie far from all others.
    """
    centres = np.random.default_rng(0).normal(size=(len(CLASSES), 1, 8)) * 2
    rng = np.random.default_rng(seed + 1)
    features = {}
    examples = []
    for label, centre in zip(CLASSES, centres, strict=True):
        for number in range(per_class):
            clip_id = f"{label}{number}"
            values = centre + 0.3 * rng.normal(size=(5, 8))
            if clip_id in spoilt:
                values += 50
            features[clip_id] = values.astype(np.float32)
            examples.append((clip_id, "", label))
    save_features(folder / name, features, skipped={})
    listing = folder / f"{name}.json"
    listing.write_text(json.dumps(examples))
    return FeatureSource(listing=listing, sets=[[folder / name]])
