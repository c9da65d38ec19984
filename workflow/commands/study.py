"""`motion study`: make a working folder, run the workflow there, and say what it found."""

import json
import os
import re
import signal
import sys
from pathlib import Path
from typing import Any

from motion.cli.arguments import print_any_text
from motion.core.addresses import public_address
from motion.core.clips import TEST, VAL
from motion.core.errors import InputError, a_few, describe_error
from motion.core.files import read_text, read_yaml, write_text
from motion.core.interrupts import RESUMABLE, take_interrupts
from motion.core.layout import STORES, STUDY_HEADER, STUDY_OPTIONS, is_a_study
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.read import dataset_at
from motion.datasets.settings import Dataset
from motion.store.manifest import ROOT
from motion.store.repair import repair_all
from motion.store.sources import Sources
from motion.workdir.claims import claimed_for_study
from reports.results.extraction import read_extraction_issues
from reports.specs.table import TableSpec
from reports.study.brief import brief
from reports.study.summary import load_summary
from workflow.commands.progress import run_snakemake
from workflow.config.layers import CONFIG, load_config, merged
from workflow.data.planner import Planner
from workflow.jobs.credentials import PRIVATE_FILE, write_study_options
from workflow.jobs.graph import CACHE, RESULTS, Graph
from workflow.plan.targets import Targets
from workflow.study.inputs import recipe_in_config
from workflow.study.layout import check_studies

# Each file of the folder, and where it lies in `config/`. They are the user's once they exist.
STARTER = {
    "Snakefile": "starter/study/Snakefile",
    "config.yaml": "starter/study/config.yaml",
    "slurm/config.yaml": "slurm/config.yaml",
}
MADE: list[str | Path] = [
    "summary.csv",
    "report.html",
    "model",
    RESULTS,
    CACHE,
    STUDY_OPTIONS,
    PRIVATE_FILE,
]


def study(
    source: str, folder: str, cores: int, no_run: bool, keep: list[str], **options: Any
) -> None:
    out, name = Path(folder), _name(source)
    store = STORES / f"{name}.zarr"
    dataset = _dataset(source, out / store).model_copy(update={"keep": keep})
    settings = _settings(**options)
    _check_folder(out, dataset)
    out.mkdir(parents=True, exist_ok=True)
    os.chdir(out)
    if not STUDY_OPTIONS.exists():
        write_text(STUDY_OPTIONS, STUDY_HEADER)
    with claimed_for_study(Path()):
        for file, starter in STARTER.items():
            if not Path(file).exists():
                write_text(Path(file), read_text(CONFIG / starter))
        if (store / ROOT).exists():
            repair_all(store)
        table = _write_options(name, dataset, settings)
        if no_run:
            print(f"made {out}. There, run: snakemake --profile slurm")
            return
        run_snakemake("--cores", str(cores))
    assert table.study is not None
    print("", *brief(load_summary(table.study)), "", sep="\n", flush=True)
    for found in read_extraction_issues([table]).values():
        for warning in found.warnings:
            print(f"warning: {warning}", file=sys.stderr)
        if found.skipped:
            names = a_few(f"{name} ({why})" for name, why in found.skipped.items())
            print(f"warning: the figures leave out skipped clips: {names}", file=sys.stderr)
    print(f"model:  {out / 'model'}\nreport: {out / 'report.html'}")


def _dataset(source: str, store: Path) -> Dataset:
    """Say what the input is. A folder that was deleted goes on from the `store` that it left."""
    if "://" in source:
        return Dataset(store=source)
    path = Path(os.path.abspath(source))
    if (path / ROOT).exists():
        return Dataset(store=str(path))
    if not path.exists() and Sources.read(store).sources:
        return Dataset(format="folders", root=str(path))
    return dataset_at(path)


def _name(source: str) -> str:
    """Name the dataset after its file or its folder, and unlike any that config knows."""
    path = Path(os.path.abspath(public_address(source).partition("?")[0]))
    words = re.findall("[A-Za-z0-9]+", path.parent.name if path.stem == "clips" else path.stem)
    name, known = "_".join(words)[:40] or "footage", load_config({})
    return f"own_{name}" if name in known.datasets or name in known.benchmarks else name


def _settings(recipe: str | None, learner: list[str], **settings: Any) -> dict[str, Any]:
    """Return the study's config keys. A recipe's file is copied in, for the cluster's sake."""
    settings |= {"recipe": recipe and recipe_in_config(recipe), "learners": learner}
    return {key: value for key, value in settings.items() if value or value == 0}


def _check_folder(out: Path, dataset: Dataset) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Name a folder for the study.")
    scanned = dataset.store or (dataset.format != "table" and dataset.root)
    if scanned and out.resolve().is_relative_to(Path(scanned).resolve()):
        raise InputError(f"{out} lies inside {scanned}. Name a folder outside it.")
    if is_a_study(out):
        return
    if taken := [out / name for name in (*STARTER, *MADE) if (out / name).exists()]:
        raise InputError(f"{taken[0]} exists already, and is no study's. Name another folder.")


def _write_options(name: str, dataset: Dataset, settings: dict[str, Any]) -> TableSpec:
    """Plan the whole study first, so that a mistake stops it before any job."""
    located = dataset.model_dump(include={"format", "root", "lists", "videos", "store", "keep"})
    study = {"dataset": name} | settings
    options = {
        "datasets": {name: {k: v for k, v in located.items() if v}},
        "studies": {name: study},
    }
    if not isinstance(own := read_yaml(Path("config.yaml")) or {}, dict):
        raise InputError("config.yaml must hold keys and their values")
    config = load_config(merged(own, options))
    if "folds" in settings:
        study["split"] = False
    elif not {"folds", "split"} & config.studies[name].model_fields_set:
        clips = Benchmarks(config, config.seed, CACHE).listed(name).clips
        study["split"] = any({TEST, VAL} & set(clip.splits) for clip in clips)
    check_studies(config := load_config(merged(own, options)))
    with (graph := Graph()).transaction():
        targets = Targets(planner := Planner(config, graph))
        targets.pack(name)
        table = targets.table(f"studies/{name}/summary")
    write_study_options(options)
    for note in planner.benchmarks.located(name).notes:
        print(f"note: {note}.", file=sys.stderr)
    return table


def main(options: dict[str, Any]) -> None:
    print_any_text()
    try:
        take_interrupts()
        study(**options)
    except (InputError, OSError, KeyboardInterrupt) as error:
        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
            # The user wrote none of these keys.
            said = re.sub(r"^(datasets|studies|benchmarks)\.[\w-]+: ", "", describe_error(error))
            sys.exit(f"error: {said}")
        print(RESUMABLE, file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main(json.loads(sys.argv.pop()))  # Snakemake logs its arguments, and an address may be secret
