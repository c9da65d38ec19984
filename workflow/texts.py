"""Plan text banks, and the descriptions that a language model must write for them."""

from pathlib import Path

from models.settings import DescriptionSpec, TextEncoder, TextSpec
from models.words import spoken
from motion.errors import InputError, a_few
from motion.files import digest, read_yaml
from workflow.configuration import CONFIG
from workflow.jobs import CACHE, RESULTS, Jobs
from workflow.schema import Config


def text_bank(
    config: Config,
    jobs: Jobs,
    classes: list[str],
    described: str | None = None,
    encoder: TextEncoder | None = None,
) -> Path:
    """Plan a bank of labels, and of the descriptions of the benchmark `described`."""
    descriptions, written = (
        _descriptions(config, jobs, described, classes) if described else ({}, None)
    )
    spec = TextSpec(
        encoder=encoder or config.text.encoder,
        templates=config.text.templates,
        classes=classes,
        descriptions=descriptions,
        written=written,
    )
    name = f"{len(classes)}-{'described' if descriptions or written else 'labels'}-{digest(spec)}"
    jobs.add("text_bank", name, "models.text", spec, inputs=[written])
    return RESULTS / "text" / f"{name}.safetensors"


def _descriptions(
    config: Config, jobs: Jobs, benchmark: str, classes: list[str]
) -> tuple[dict[str, list[str]], Path | None]:
    """Overrides win over the named or shipped file. The writer describes what is left."""
    dataset, text = config.benchmark(benchmark).dataset, config.text
    named = text.descriptions.get(benchmark) or text.descriptions.get(dataset)
    if str(named) == "none":
        return {}, None
    shipped = (
        CONFIG
        / "descriptions"
        / f"{'synthetic' if config.datasets[dataset].synthetic else dataset}.yaml"
    )
    files = [named or (shipped if shipped.exists() else None), text.overrides]
    # Lists spell a class in different ways: `brush_hair` here, and `brush hair` there.
    known = {spoken(name): texts for path in files if path for name, texts in _read(path).items()}
    merged = config.benchmark(benchmark).classes
    for name, members in merged.items() if isinstance(merged, dict) else ():
        # A benchmark's own class is described as the dataset's classes that it is made of.
        olds = [members] if isinstance(members, str) else members
        if texts := [text for old in olds for text in known.get(spoken(old), [])]:
            known.setdefault(spoken(name), texts)
    found = {name: known[spoken(name)] for name in classes if spoken(name) in known}
    if not (lacking := [name for name in classes if name not in found]):
        return found, None
    if not text.writer:
        raise InputError(
            f"{benchmark} has no descriptions of {a_few(lacking)}. Name a language model in "
            f"`text.writer`, or set `text.descriptions.{dataset}` to a file of them, or to `none`."
        )
    author = digest([text.writer.model, text.writer.prompt])
    name = f"{dataset}-{digest([author, lacking])}"
    spec = DescriptionSpec(
        writer=text.writer, classes=lacking, kept=CACHE / "descriptions" / author
    )
    jobs.add("describe", name, "models.describe", spec)
    return found, RESULTS / "descriptions" / f"{name}.yaml"


def _read(path: Path) -> dict[str, list[str]]:
    if not path.expanduser().is_file():
        raise InputError(f"{path} is missing. Mend `text.descriptions` or `text.overrides`.")
    texts = read_yaml(path.expanduser(), as_text=True) or {}
    if not isinstance(texts, dict):
        raise InputError(f"{path} must map each class to a list of descriptions")
    for name, each in texts.items():
        if not (each and isinstance(each, list) and all(t and isinstance(t, str) for t in each)):
            raise InputError(
                f"{path}: {name} needs a list of sentences. Put quotes around one that holds `: `."
            )
    return texts
