"""Where the workflow puts things. Each path is relative to the working folder."""

import re
from pathlib import Path
from typing import NamedTuple

RESULTS = Path("results")
CACHE = Path("cache")
STORES = RESULTS / "stores"
FRAMES = CACHE / "frames"
FEATURES = CACHE / "features"
FINGERPRINTS = CACHE / "fingerprints"
PLAN = CACHE / "plan.sqlite"
SPECS = CACHE / "plan"
LISTINGS = SPECS / "listings"
RUNS = RESULTS / "runs"
TIMELINES = RESULTS / "timelines"
STUDIES = RESULTS / "studies"

JOB_LOGS = RESULTS / "logs"
SNAKEMAKE_LOG = JOB_LOGS / "snakemake.log"
SNAKEMAKE = Path(".snakemake")

# The file by which the folder of `motion study` is known, and its first line.
STUDY_OPTIONS = Path("study.yaml")
STUDY_HEADER = "# The options of the last `motion study`. Put your own settings in config.yaml.\n"
# The copies that a study leaves at the top, of files in its folder under `STUDIES`.
STUDY_COPIES = ("summary.csv", "report.html")

# For each rule that computes from clips: what comes before and after a job's name in its output.
COMPUTING_RULES = {
    "features": (FEATURES, ".safetensors"),
    "train": (RUNS, "/model"),
    "timeline": (TIMELINES, "/model"),
    "evaluate": (RUNS, ".npz"),
    "experiment": (RESULTS / "experiments", ".npz"),
    "measure": (RESULTS / "measurements", ".json"),
}
# For each rule that presents results: the endings of its files, which lie in `RESULTS`.
PRESENTING_RULES = {
    "table": (".csv", ".md", ".tex", ".estimates.json"),
    "figure": (".png", ".pdf"),
    "html": (".html",),
}
# The other rules whose jobs are told of clips.
OTHER_CLIP_RULES = ("extract", "seal", "pack")


class JobName(NamedTuple):
    """A job's rule, and its name within that rule."""

    rule: str
    name: str


def job_of_output(output: str) -> JobName | None:
    """Return the job that computes a file, or a model's folder."""
    for rule, (place, ending) in COMPUTING_RULES.items():
        if output.startswith(f"{place}/") and output.endswith(ending):
            return JobName(rule, output.removeprefix(f"{place}/").removesuffix(ending))
    return None


def job_of_log(log: Path) -> JobName:
    """Return whose log this is. Its path is relative to `JOB_LOGS`."""
    rule, _, name = re.sub(r"(\.failed\d+)?\.log$", "", str(log)).partition("/")
    # Extraction's logs lie under their store's path.
    return JobName(rule, Path(name).name if rule in ("extract", "seal") else name)


def is_a_study(folder: Path) -> bool:
    """Tell whether `motion study` made a folder."""
    options = folder / STUDY_OPTIONS
    return options.is_file() and options.read_bytes().startswith(STUDY_HEADER.rstrip().encode())


def snakemake_logs(folder: Path) -> list[Path]:
    """Return the logs of Snakemake and of Slurm. They may repeat any job's log."""
    state = folder / SNAKEMAKE
    found = [folder / SNAKEMAKE_LOG, *state.glob("log/*.log"), *state.glob("slurm_logs/**/*.log")]
    return [file for file in found if file.is_file()]
