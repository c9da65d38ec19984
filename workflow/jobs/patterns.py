"""What tells one rule from another."""

import re
from typing import NamedTuple

_GPUS = " --gpus {resources.gpu}"
_ON_DEVICE = _GPUS + " --code {params.code}"
_MODEL = "/model/model.safetensors /model/model.json"


class Pattern(NamedTuple):
    """A job writes `stem` with each of `endings`. The first is what other jobs' specs name."""

    does: str
    stem: str
    endings: str = ""
    given: str | None = None  # the ending that its module is given, where it writes several
    options: str = ""
    local: bool = False  # it is light, or it downloads, and compute nodes may be offline
    by_code: bool = True  # if not, settings and an algorithm's version name what it makes
    orders_only: bool = False  # its readers' names stand for its content, so it reruns none
    grouped: bool = False
    reported: str | None = None  # its caption and category in `snakemake --report`

    @property
    def outputs(self) -> list[str]:
        return [self.stem + ending for ending in self.endings.split(" ")]

    @property
    def command(self) -> str:
        start = "python -P -m motion.core.launch {params.module} {input.spec:q}"
        stem = self.stem.replace("{name}", "{wildcards.name:q}")
        output = "{output:q}" if self.given is None else stem + self.given
        return f"{start} {output} --threads {{threads}}{self.options} &> {{log:q}}"

    def log(self, rule: str) -> str:
        wildcards = re.findall(r"\{(\w+)", self.stem)
        return "/".join(["results/logs", rule, *(f"{{{name}}}" for name in wildcards)]) + ".log"


def _source(does: str, stem: str, *, options: str = "", local: bool = False) -> Pattern:
    return Pattern(does, stem, options=options, local=local, by_code=False, orders_only=True)


RULES = {
    "render": _source("Write a demo dataset's videos", "cache/footage/{dataset}/{name}.rendered"),
    "extract": _source(
        "Append a batch of clips to a store", "{store}/.work/extracted/{name}", options=_GPUS
    ),
    "seal": _source("Check a stream, and make it readable", "{store}/.work/sealed/{name}"),
    "download": _source("Fetch published weights", "cache/weights/{name}.safetensors", local=True),
    "describe": Pattern(
        "Have a language model describe classes",
        "results/descriptions/{name}.yaml",
        local=True,
        by_code=False,
    ),
    "text_bank": Pattern("Encode classes' texts", "results/text/{name}.safetensors", local=True),
    "features": Pattern(
        "Cache frozen features", "cache/features/{name}.safetensors", options=_ON_DEVICE
    ),
    # A checkpoint is no output, since Snakemake deletes those before a retry.
    "train": Pattern(
        "Train a model",
        "results/runs/{name}",
        f"{_MODEL} /curve.csv /run.json",
        "",
        _ON_DEVICE + " --checkpoint-seconds {resources.checkpoint_seconds}",
    ),
    "evaluate": Pattern(
        "Score test clips", "results/runs/{name}.npz", options=_ON_DEVICE, grouped=True
    ),
    "experiment": Pattern(
        "Train and score in one job", "results/experiments/{name}.npz", options=_ON_DEVICE
    ),
    "measure": Pattern("Measure a model", "results/measurements/{name}.json", options=_ON_DEVICE),
    "pack": Pattern(
        "Leave a study's model in one folder", "results/studies/{name}", _MODEL, "/model"
    ),
    "table": Pattern(
        "Compute a table from saved scores",
        "results/{name}",
        ".csv .md .tex",
        ".csv",
        local=True,
        reported="table",
    ),
    "figure": Pattern(
        "Draw a figure", "results/{name}", ".png .pdf", ".png", local=True, reported="figure"
    ),
    "html": Pattern("Gather tables and figures in one page", "results/{name}.html", local=True),
}
# Users ask for these by name. Any other job is planned on the way to one of them.
TARGETS = ("table", "figure", "html", "pack")
