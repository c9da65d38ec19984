"""Plan text banks, and the descriptions that a language model must write for them."""

from pathlib import Path

from models.core.settings import DescriptionSpec, TextEncoder, TextSpec
from models.text.descriptions import find_descriptions
from motion.core.errors import InputError, a_few
from motion.core.files import digest
from workflow.config.layers import CONFIG
from workflow.data.planner import Planner
from workflow.jobs.graph import CACHE


class UndescribedError(InputError):
    """Some classes have no descriptions, and nobody to write them."""


def text_bank(
    planner: Planner,
    classes: list[str],
    described: str | None = None,
    encoder: TextEncoder | None = None,
) -> Path:
    """Plan a bank of labels, and of the descriptions of the benchmark `described`."""
    config = planner.config
    descriptions, written = _descriptions(planner, described, classes) if described else ({}, None)
    spec = TextSpec(
        encoder=encoder or config.text.encoder,
        templates=config.text.templates,
        classes=classes,
        descriptions=descriptions,
        written=written,
    )
    about = f"{len(classes)}-{'described' if descriptions or written else 'labels'}"
    return planner.graph.run("text_bank", about, "models.text.bank", spec)


def _descriptions(
    planner: Planner, benchmark: str, classes: list[str]
) -> tuple[dict[str, list[str]], Path | None]:
    """Overrides win over the named or shipped file. The writer describes what is left."""
    config = planner.config
    dataset, text = config.benchmark(benchmark).dataset, config.text
    named = text.descriptions.get(benchmark) or text.descriptions.get(dataset)
    if str(named) == "none":
        return {}, None
    ours = {path.stem: path for path in (CONFIG / "descriptions").glob("*.yaml")}
    usual = "synthetic" if config.datasets[dataset].synthetic else dataset
    files = [ours.get(str(named or usual), named), text.overrides]
    found = find_descriptions(classes, filter(None, files), config.benchmark(benchmark).classes)
    if not (lacking := [name for name in classes if name not in found]):
        return found, None
    if not text.writer:
        raise UndescribedError(
            f"{benchmark} has no descriptions of {a_few(lacking)}. Name a language model in "
            f"`text.writer`, or set `text.descriptions.{dataset}` to a file of them, or to `none`."
        )
    author = digest([text.writer.model, text.writer.prompt])
    name = f"{dataset}-{digest([author, lacking])}"
    spec = DescriptionSpec(
        writer=text.writer, classes=lacking, kept=CACHE / "descriptions" / author
    )
    return found, planner.graph.add("describe", name, "models.text.describe", spec)
