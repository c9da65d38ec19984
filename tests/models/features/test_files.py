import json

import pytest

from models.features.files import Features
from motion import InputError
from tests.feature_files import write_features


def test_a_clip_without_features_is_an_error(tmp_path):
    source = write_features(tmp_path, "features")
    source.listing.write_text(json.dumps([("stranger", "")]))
    with pytest.raises(InputError, match="no features for stranger"):
        Features(source)
