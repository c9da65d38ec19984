"""The job that builds a text bank: class names and descriptions, through a frozen encoder."""

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import normalize

from models.text.descriptions import fill_template
from models.text.encoders import Encode, load_encoder
from models.text.settings import TextSpec
from motion.core.files import atomic, read_yaml
from motion.core.job import Context, run_job

BATCH_SIZE = 64


@torch.no_grad()
def build_bank(spec: TextSpec, encode: Encode) -> dict[str, Tensor]:
    """Encode the classes' names and descriptions.

    Returns:
        The bank, which has two tensors. `vectors` [texts, width] are unit vectors: first each
        class's name, averaged over the templates, and then all descriptions. `shares`
        [classes, texts] is each class's weight on them, which is q in Eq. 7. Where there are
        descriptions, a class's name has half its weight, and they share the rest.
    """
    n_classes = len(spec.classes)
    prompts = []
    for name in spec.classes:
        prompts += [fill_template(template, name) for template in spec.templates]
    prompt_vectors = _unit_vectors(prompts, encode).unflatten(0, (n_classes, -1))
    name_vectors = normalize(prompt_vectors.mean(1), dim=-1)
    name_shares = torch.eye(n_classes)
    if not spec.descriptions:
        return {"vectors": name_vectors, "shares": name_shares}

    sentences = []
    even_shares = []
    for name in spec.classes:
        descriptions = spec.descriptions[name]
        sentences += descriptions
        even_shares.append(torch.ones(1, len(descriptions)) / len(descriptions))
    return {
        "vectors": torch.cat([name_vectors, _unit_vectors(sentences, encode)]),
        "shares": torch.cat([name_shares, torch.block_diag(*even_shares)], dim=1) / 2,
    }


def _unit_vectors(texts: list[str], encode: Encode) -> Tensor:
    starts = range(0, len(texts), BATCH_SIZE)
    batches = [encode(texts[start : start + BATCH_SIZE]) for start in starts]
    return normalize(torch.cat(batches).float(), dim=-1)


def main(spec: TextSpec, context: Context) -> None:
    """Build a text bank, and save it as a safetensors file."""
    torch.set_num_threads(context.threads)
    if spec.written:
        written = read_yaml(spec.written, as_text=True)["descriptions"]
        spec = spec.model_copy(update={"descriptions": written | spec.descriptions})
    bank = build_bank(spec, load_encoder(spec.encoder))
    with atomic(context.output) as partial:
        save_file(bank, partial, metadata={"spec": spec.model_dump_json()})
    print(f"encoded {len(bank['vectors']):,} texts with {spec.encoder.name}")


if __name__ == "__main__":
    run_job(TextSpec, main)
