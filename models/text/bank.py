"""The job that builds a text bank: class names and descriptions, through a frozen encoder."""

from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import normalize

from models.core.settings import TextEncoder, TextSpec
from models.text.descriptions import spoken
from motion.core.errors import InputError
from motion.core.files import atomic, read_yaml
from motion.core.job import Context, run_job

Encode = Callable[[list[str]], Tensor]

BATCH = 64


@torch.no_grad()
def build_bank(spec: TextSpec, encode: Encode) -> dict[str, Tensor]:
    """Return unit `vectors` [N, W], and each class's `shares` [C, N] of them: q in Eq. 7.

    A class's label has half its weight, and its descriptions share the rest.
    """

    def embed(texts: list[str]) -> Tensor:
        batches = [encode(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)]
        return normalize(torch.cat(batches).float(), dim=-1)

    prompts = [text.replace("{}", spoken(name)) for name in spec.classes for text in spec.templates]
    vectors = normalize(embed(prompts).unflatten(0, (len(spec.classes), -1)).mean(1), dim=-1)
    shares = torch.eye(len(spec.classes))
    if spec.descriptions:
        described = [spec.descriptions[name] for name in spec.classes]
        vectors = torch.cat([vectors, embed([text for texts in described for text in texts])])
        even = torch.block_diag(*(torch.ones(1, len(texts)) / len(texts) for texts in described))
        shares = torch.cat([shares, even], dim=1) / 2
    return {"vectors": vectors, "shares": shares}


def load_encoder(encoder: TextEncoder) -> Encode:
    try:
        return _open_clip(encoder) if encoder.library == "open_clip" else _transformers(encoder)
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(
            f"cannot load the text encoder {encoder.name} with {encoder.library}: "
            f"{' '.join(str(error).split())} Correct `text.encoder`, or the connection."
        ) from None


def _open_clip(encoder: TextEncoder) -> Encode:
    import open_clip

    name = f"local-dir:{encoder.name}" if Path(encoder.name).is_dir() else encoder.name
    # Without `require_pretrained`, open_clip would go on with random weights.
    model = open_clip.create_model(name, encoder.weights, require_pretrained=True).eval()
    tokenizer = open_clip.get_tokenizer(name)
    return lambda texts: model.encode_text(tokenizer(texts))


def _transformers(encoder: TextEncoder) -> Encode:
    """A sentence encoder: the mean of the tokens' last states."""
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(encoder.name).eval()
    tokenizer = AutoTokenizer.from_pretrained(encoder.name)

    def encode(texts: list[str]) -> Tensor:
        tokens = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        mask = tokens["attention_mask"].unsqueeze(-1)
        return (model(**tokens).last_hidden_state * mask).sum(1) / mask.sum(1)

    return encode


def main(spec: TextSpec, context: Context) -> None:
    torch.set_num_threads(context.threads)
    if spec.written:
        written = read_yaml(spec.written, as_text=True)["descriptions"]
        spec = spec.model_copy(update={"descriptions": written | spec.descriptions})
    bank = build_bank(spec, load_encoder(spec.encoder))
    with atomic(context.output) as partial:
        save_file(bank, partial, {"spec": spec.model_dump_json()})
    print(f"encoded {len(bank['vectors']):,} texts with {spec.encoder.name}")


if __name__ == "__main__":
    run_job(TextSpec, main)
