"""Text encoders, and the banks that are built with them."""

import json

import open_clip
import pytest
import torch
from safetensors.torch import load_file, save_file
from torch.nn.functional import normalize

from models.text.bank import build_bank, main
from models.text.descriptions import label_to_words
from models.text.encoders import load_encoder
from models.text.settings import TextEncoder, TextSpec
from motion import InputError
from motion.core.job import Context
from tests.tiny_clip import TINY_CLIP

MINI_LM = TextEncoder(library="transformers", name="sentence-transformers/all-MiniLM-L6-v2")


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("ApplyEyeMakeup", "apply eye makeup"),
        ("ride_bike", "ride bike"),
        ("watchTVShow", "watch tv show"),
    ],
)
def test_labels_become_lower_case_words(label, words):
    assert label_to_words(label) == words


def test_labels_are_averaged_over_templates_and_descriptions_get_none_and_share_half():
    axes = {
        "a b": [2.0, 0, 0],
        "do a b": [0, 5.0, 0],
        "c": [0, 0, 1.0],
        "do c": [0, 0, 1.0],
        "X": [0, 3.0, 0],
    }
    spec = TextSpec(
        encoder=MINI_LM,
        templates=["{}", "do {}"],
        classes=["a_b", "c"],
        descriptions={"a_b": ["X"] * 5, "c": ["X"]},
    )
    bank = build_bank(spec, lambda texts: torch.tensor([axes[text] for text in texts]))
    torch.testing.assert_close(
        bank["vectors"][:3], torch.tensor([[0.5**0.5, 0.5**0.5, 0], [0, 0, 1], [0, 1, 0]])
    )
    torch.testing.assert_close(
        bank["shares"], torch.tensor([[0.5, 0, *[0.1] * 5, 0], [0, 0.5, *[0] * 5, 0.5]])
    )


@pytest.mark.parametrize("form", ["folder", "name and weights"])
def test_open_clip_encodes_with_the_saved_weights(tmp_path, form):
    model = open_clip.CLIP(**TINY_CLIP).eval()
    weights = tmp_path / "open_clip_model.safetensors"
    save_file(model.state_dict(), weights)
    (tmp_path / "open_clip_config.json").write_text(json.dumps({"model_cfg": TINY_CLIP}))
    encoder = TextEncoder(library="open_clip", name=str(tmp_path))
    if form == "name and weights":
        (tmp_path / "tiny-clip.json").write_text(json.dumps(TINY_CLIP))
        open_clip.add_model_config(tmp_path / "tiny-clip.json")
        encoder = TextEncoder(library="open_clip", name="tiny-clip", weights=str(weights))
    main(
        TextSpec(encoder=encoder, templates=["{}"], classes=["GolfSwing", "run"]),
        Context(tmp_path / "bank"),
    )
    expected = normalize(model.encode_text(open_clip.tokenize(["golf swing", "run"])))
    torch.testing.assert_close(load_file(tmp_path / "bank")["vectors"], expected)


@pytest.mark.parametrize(
    "library", ["open_clip", pytest.param("transformers", marks=pytest.mark.slow)]
)
def test_an_encoder_without_weights_is_an_error_and_never_a_random_one(tmp_path, library):
    (tmp_path / "open_clip_config.json").write_text(json.dumps({"model_cfg": TINY_CLIP}))
    with pytest.raises(InputError, match="cannot load the text encoder"):
        load_encoder(TextEncoder(library=library, name=str(tmp_path)))


@pytest.mark.slow
def test_the_demos_encoder_knows_synonyms_and_ignores_padding():
    encode = load_encoder(MINI_LM)
    with torch.no_grad():
        run, jog, cake = normalize(
            encode(["running", "jogging", "baking a cake for a very large party"])
        )
        torch.testing.assert_close(normalize(encode(["running"]))[0], run, atol=1e-5, rtol=0)
    assert run @ jog > run @ cake + 0.3
