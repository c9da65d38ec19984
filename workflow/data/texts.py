"""Plan text banks, and the descriptions that a language model must write for them."""

from pathlib import Path

from models.text.descriptions import find_descriptions
from models.text.settings import DescriptionSpec, TextEncoder, TextSpec
from motion.core.errors import InputError, a_few
from motion.core.files import digest
from motion.core.layout import CACHE
from workflow.config.layers import CONFIG
from workflow.config.schema import Config
from workflow.data.planner import Planner


class UndescribedError(InputError):
    """Some classes have no descriptions, and the config names no language model to write them."""


def plan_text_bank(
    planner: Planner,
    classes: list[str],
    benchmark: str | None = None,
    encoder: TextEncoder | None = None,
) -> Path:
    """Plan the file that holds the vectors of some classes' texts.

    Args:
        planner: The planner.
        classes: The classes. Their names are always encoded, in the config's templates.
        benchmark: The benchmark whose descriptions of them are encoded too, if any.
        encoder: The text encoder, in place of the config's.

    Raises:
        UndescribedError: A description is needed, and there is no way to get it.
    """
    text = planner.config.text
    descriptions: dict[str, list[str]] = {}
    written = None
    if benchmark and str(_named_descriptions(planner.config, benchmark)) != "none":
        descriptions = _read_descriptions(planner.config, benchmark, classes)
        undescribed = [name for name in classes if name not in descriptions]
        if undescribed:
            written = _plan_descriptions(planner, benchmark, undescribed)
    spec = TextSpec(
        encoder=encoder or text.encoder,
        templates=text.templates,
        classes=classes,
        descriptions=descriptions,
        written=written,
    )
    content = "described" if descriptions or written else "labels"
    return planner.graph.run("text_bank", f"{len(classes)}-{content}", "models.text.bank", spec)


def _named_descriptions(config: Config, benchmark: str) -> Path | None:
    """Return what `text.descriptions` gives a benchmark: a file, a shipped set, or `none`."""
    dataset = config.benchmark(benchmark).dataset
    return config.text.descriptions.get(benchmark) or config.text.descriptions.get(dataset)


def _read_descriptions(config: Config, benchmark: str, classes: list[str]) -> dict[str, list[str]]:
    """Read the descriptions that the config names, or else those shipped. Overrides win."""
    settings = config.benchmark(benchmark)
    shipped = {path.stem: path for path in (CONFIG / "descriptions").glob("*.yaml")}
    named = _named_descriptions(config, benchmark)
    if named:
        file: Path | None = shipped.get(str(named), named)
    elif config.datasets[settings.dataset].synthetic:
        file = shipped["synthetic"]
    else:
        file = shipped.get(settings.dataset)
    files = [path for path in (file, config.text.overrides) if path]
    return find_descriptions(classes, files, settings.classes)


def _plan_descriptions(planner: Planner, benchmark: str, classes: list[str]) -> Path:
    """Plan the job in which the config's language model describes these classes."""
    dataset = planner.config.benchmark(benchmark).dataset
    writer = planner.config.text.writer
    if not writer:
        raise UndescribedError(
            f"{benchmark} has no descriptions of {a_few(classes)}. Name a language model in "
            f"`text.writer`, or set `text.descriptions.{dataset}` to a file of them, or to `none`."
        )
    writer_digest = digest([writer.model, writer.prompt])
    folder = CACHE / "descriptions" / writer_digest
    spec = DescriptionSpec(writer=writer, classes=classes, kept=folder)
    name = f"{dataset}-{digest([writer_digest, classes])}"
    return planner.graph.add("describe", name, "models.text.describe", spec)
