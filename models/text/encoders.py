"""Load a frozen text encoder, with open_clip or with transformers.

Each library is imported only when it is used, since importing it takes seconds.
"""

from collections.abc import Callable
from pathlib import Path

from torch import Tensor

from models.text.settings import TextEncoder
from motion.core.errors import InputError

Encode = Callable[[list[str]], Tensor]  # from N texts to their vectors [N, width]


def load_encoder(encoder: TextEncoder) -> Encode:
    """Return a function that encodes texts.

    Raises:
        InputError: If the model or its weights cannot be loaded.
    """
    try:
        if encoder.library == "open_clip":
            return _load_open_clip(encoder)
        return _load_sentence_encoder(encoder)
    except (OSError, RuntimeError, ValueError) as error:
        reason = " ".join(str(error).split())
        raise InputError(
            f"cannot load the text encoder {encoder.name} with {encoder.library}: "
            f"{reason} Correct `text.encoder`, or the connection."
        ) from None


def _load_open_clip(encoder: TextEncoder) -> Encode:
    import open_clip

    name = f"local-dir:{encoder.name}" if Path(encoder.name).is_dir() else encoder.name
    # Without `require_pretrained`, open_clip would go on with random weights.
    model = open_clip.create_model(name, encoder.weights, require_pretrained=True).eval()
    tokenizer = open_clip.get_tokenizer(name)
    return lambda texts: model.encode_text(tokenizer(texts))


def _load_sentence_encoder(encoder: TextEncoder) -> Encode:
    """Load a transformers model. A text's vector is the mean of its tokens' last states."""
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(encoder.name).eval()
    tokenizer = AutoTokenizer.from_pretrained(encoder.name)

    def encode(texts: list[str]) -> Tensor:
        tokens = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        mask = tokens["attention_mask"].unsqueeze(-1)
        states = model(**tokens).last_hidden_state
        return (states * mask).sum(1) / mask.sum(1)

    return encode
