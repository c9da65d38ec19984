"""Find the descriptions of a benchmark's classes."""

from motion.errors import InputError, a_few
from motion.files import read_yaml
from workflow.configuration import CONFIG
from workflow.schema import Config


def descriptions_of(config: Config, benchmark: str, classes: list[str]) -> dict[str, list[str]]:
    """Read the file that config names for the benchmark or its dataset, or else the shipped one."""
    dataset, named = config.benchmark(benchmark).dataset, config.text.descriptions
    shipped = "synthetic" if config.datasets[dataset].synthetic else dataset
    path = named.get(benchmark) or named.get(dataset) or CONFIG / "descriptions" / f"{shipped}.yaml"
    mend = (
        f"Name a file of them in `text.descriptions.{benchmark}`, or set "
        "`training.pretrain.text_mode: label`."
    )
    if not path.is_file():
        raise InputError(f"{benchmark} has no class descriptions: {path} is missing. {mend}")
    texts = read_yaml(path, as_text=True)
    if not isinstance(texts, dict):
        raise InputError(f"{path} must map each class to a list of descriptions")
    if lacking := [label for label in classes if not texts.get(label)]:
        raise InputError(f"{path} does not describe {a_few(lacking)}. {mend}")
    for label in classes:
        if not (
            isinstance(texts[label], list) and all(t and isinstance(t, str) for t in texts[label])
        ):
            raise InputError(
                f"{path}: {label} needs a list of sentences. Put quotes around one that holds `: `."
            )
    return {label: texts[label] for label in classes}
