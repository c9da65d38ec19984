"""What tells one rule from another. `workflow/Snakefile` makes a rule of each entry of `RULES`."""

import re
from dataclasses import dataclass

_GPU_OPTIONS = " --gpus {resources.gpu}"
_DEVICE_OPTIONS = _GPU_OPTIONS + " --code {params.code}"
_MODEL_FILES = ("/model/model.safetensors", "/model/model.json")


@dataclass(frozen=True)
class Pattern:
    """The outputs and the command of one rule. Every rule runs a module on a spec.

    Attributes:
        description: What the rule does, as `snakemake --list-rules` says it.
        stem: The start of its outputs' paths, with its wildcards.
        endings: The rest of each output's path. The first is what other jobs' specs name.
        argument_ending: The ending of the path that its module is given, if it has several outputs.
        options: Further options of its module.
        local: Whether it stays off the cluster. It is then light, or it downloads, and compute
            nodes may be offline.
        by_code: Whether an edit to its code reruns it. If not, settings and an algorithm's version
            name what it makes.
        orders_only: Whether it reruns none of its readers, since their names stand for its content.
        grouped: Whether several of its short jobs share one cluster job.
        reported: Its caption and category in `snakemake --report`, if it is in that.
    """

    description: str
    stem: str
    endings: tuple[str, ...] = ("",)
    argument_ending: str | None = None
    options: str = ""
    local: bool = False
    by_code: bool = True
    orders_only: bool = False
    grouped: bool = False
    reported: str | None = None

    @property
    def outputs(self) -> list[str]:
        """The paths that a job writes, with their wildcards."""
        return [self.stem + ending for ending in self.endings]

    @property
    def command(self) -> str:
        """The rule's `shell`, in which Snakemake fills the braces."""
        if self.argument_ending is None:
            output = "{output:q}"
        else:
            output = self.stem.replace("{name}", "{wildcards.name:q}") + self.argument_ending
        launch = "python -P -m motion.core.launch {params.module} {input.spec:q}"
        return f"{launch} {output} --threads {{threads}}{self.options} &> {{log:q}}"

    def log(self, rule: str) -> str:
        """Return the path of a job's log, with the same wildcards as its outputs."""
        wildcards = re.findall(r"\{\w+\}", self.stem)
        return "/".join(["results/logs", rule, *wildcards]) + ".log"


RULES = {
    "render": Pattern(
        description="Write a demo dataset's videos",
        stem="cache/footage/{dataset}/{name}.rendered",
        by_code=False,
        orders_only=True,
    ),
    "extract": Pattern(
        description="Append a batch of clips to a store",
        stem="{store}/.work/extracted/{name}",
        options=_GPU_OPTIONS,
        by_code=False,
        orders_only=True,
    ),
    "seal": Pattern(
        description="Check a stream, and make it readable",
        stem="{store}/.work/sealed/{name}",
        by_code=False,
        orders_only=True,
    ),
    "download": Pattern(
        description="Fetch published weights",
        stem="cache/weights/{name}.safetensors",
        local=True,
        by_code=False,
        orders_only=True,
    ),
    "describe": Pattern(
        description="Have a language model describe classes",
        stem="results/descriptions/{name}.yaml",
        local=True,
        by_code=False,
    ),
    "text_bank": Pattern(
        description="Encode classes' texts",
        stem="results/text/{name}.safetensors",
        local=True,
    ),
    "features": Pattern(
        description="Cache frozen features",
        stem="cache/features/{name}.safetensors",
        options=_DEVICE_OPTIONS,
    ),
    "train": Pattern(
        description="Train a model",
        stem="results/runs/{name}",
        # A checkpoint is no output, since Snakemake deletes those before a retry.
        endings=(*_MODEL_FILES, "/curve.csv", "/run.json"),
        argument_ending="",
        options=_DEVICE_OPTIONS
        + " --checkpoint-seconds {resources.checkpoint_seconds} --compile {resources.compile}",
    ),
    "timeline": Pattern(
        description="Train a timeline model, on a CPU",
        stem="results/timelines/{name}",
        endings=_MODEL_FILES,
        argument_ending="/model",
    ),
    "evaluate": Pattern(
        description="Score test clips",
        stem="results/runs/{name}.npz",
        options=_DEVICE_OPTIONS,
        grouped=True,
    ),
    "experiment": Pattern(
        description="Train and score in one job",
        stem="results/experiments/{name}.npz",
        options=_DEVICE_OPTIONS,
    ),
    "measure": Pattern(
        description="Measure a model",
        stem="results/measurements/{name}.json",
        options=_DEVICE_OPTIONS,
    ),
    "pack": Pattern(
        description="Leave a study's model in one folder",
        stem="results/studies/{name}",
        endings=_MODEL_FILES,
        argument_ending="/model",
    ),
    "table": Pattern(
        description="Compute a table from saved scores",
        stem="results/{name}",
        endings=(".csv", ".md", ".tex", ".estimates.json"),
        argument_ending=".csv",
        local=True,
        reported="table",
    ),
    "figure": Pattern(
        description="Draw a figure",
        stem="results/{name}",
        endings=(".png", ".pdf"),
        argument_ending=".png",
        local=True,
        reported="figure",
    ),
    "html": Pattern(
        description="Gather tables and figures in one page",
        stem="results/{name}.html",
        local=True,
    ),
}
# Users ask for these by name. Any other job is planned on the way to one of them.
TARGETS = ("table", "figure", "html", "pack")
