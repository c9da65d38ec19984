"""`motion study`: make a working folder, run the workflow there, and say what it found."""

import os
import re
from pathlib import Path
from typing import Any

from motion.core.addresses import public_address
from motion.core.clips import TEST, VAL
from motion.core.errors import InputError, a_few
from motion.core.files import read_text, read_yaml, write_text
from motion.core.interrupts import RESUMABLE
from motion.core.layout import CACHE, RESULTS, STORES, STUDY_HEADER, STUDY_OPTIONS, is_a_study
from motion.core.messages import log
from motion.datasets.formats.class_folders import ClassFolders
from motion.datasets.formats.store import ReadyStore
from motion.datasets.read import dataset_at
from motion.datasets.settings import OPTION_KEYS, Dataset
from motion.store.format.paths import ROOT
from motion.store.maintenance.repair import repair_store
from motion.store.records.sources import SourceRegistry
from motion.timeline.held_out import TimelineScores
from motion.workdir.claims import claimed_for_study
from reports.results.extraction import read_extraction_issues
from reports.specs.table import TableSpec
from reports.study.brief import brief, headline
from reports.study.summary import load_summary
from workflow.commands.early import EarlyResult
from workflow.commands.runner import run_snakemake
from workflow.commands.worker import run_worker
from workflow.config.layers import CONFIG, load_config, merged
from workflow.config.study_recipes import recipe_in_config
from workflow.data.planner import Planner
from workflow.jobs.credentials import PRIVATE_FILE, write_study_options
from workflow.jobs.graph import Graph
from workflow.plan.targets import Targets
from workflow.study.layout import check_studies
from workflow.study.readable import check_readable

# Each file of the folder, and where it lies in `config/`. They are the user's once they exist.
STARTER_FILES = {
    "Snakefile": "starter/study/Snakefile",
    "config.yaml": "starter/study/config.yaml",
    "slurm/config.yaml": "slurm/config.yaml",
}
# All else that a study writes in its folder.
OUTPUTS: list[str | Path] = [
    "summary.csv",
    "report.html",
    "model",
    RESULTS,
    CACHE,
    STUDY_OPTIONS,
    PRIVATE_FILE,
]
MAX_NAME_LENGTH = 40

_CONFIG_KEY_PREFIX = re.compile(r"^((datasets|studies|benchmarks)\.[\w-]+: )+")


def study(
    source: str, folder: str, cores: int, no_run: bool, dataset_keys: dict[str, Any], **options: Any
) -> None:
    """Bring a study's folder up to date. That folder becomes the current one.

    Args:
        source: A clip table, an annotation file, a folder, or a store's folder or address.
        folder: The study's working folder.
        cores: For Snakemake.
        no_run: Whether to stop once the study is checked and its folder is made.
        dataset_keys: The options that say how to read the input, such as `keep` and `subject`.
        **options: The command's other options, which become the study's config keys.
    """
    out = Path(folder)
    name = _name_dataset(source)
    store = STORES / f"{name}.zarr"
    dataset = _identify_dataset(source, out / store).with_options(dataset_keys, source)
    settings = _study_settings(**options)
    _check_folder(out, dataset)

    out.mkdir(parents=True, exist_ok=True)
    os.chdir(out)
    if not STUDY_OPTIONS.exists():
        write_text(STUDY_OPTIONS, STUDY_HEADER)
    with claimed_for_study(Path()):
        for file, starter in STARTER_FILES.items():
            if not Path(file).exists():
                write_text(Path(file), read_text(CONFIG / starter))
        if (store / ROOT).exists():
            repair_store(store)
        table = _plan_and_save(name, dataset, settings)
        if no_run:
            print(f"made {out}. There, run: snakemake --profile slurm")
            return
        run_snakemake("--cores", str(cores), early=_early_accuracy(table))
    _print_results(table, out)


def _name_dataset(source: str) -> str:
    """Name the dataset after its file or its folder, and unlike any that config knows."""
    without_query = public_address(source).partition("?")[0]
    path = Path(os.path.abspath(without_query))
    title = path.parent.name if path.stem == "clips" else path.stem
    words = re.findall("[A-Za-z0-9]+", title)
    name = "_".join(words)[:MAX_NAME_LENGTH] or "footage"
    defaults = load_config({})
    is_taken = name in defaults.datasets or name in defaults.benchmarks
    return f"own_{name}" if is_taken else name


def _identify_dataset(source: str, store: Path) -> Dataset:
    """Say what the input is. A folder that was deleted goes on from the `store` that it left."""
    if "://" in source:
        return Dataset(store=source)
    path = Path(os.path.abspath(source))
    if ReadyStore.recognises(path):
        return Dataset(store=str(path))
    if not path.exists() and SourceRegistry.read(store).sources:
        return Dataset(format=ClassFolders.name, root=str(path))
    return dataset_at(path)


def _study_settings(recipe: str | None, learner: list[str], **settings: Any) -> dict[str, Any]:
    """Return the config keys of the options that were given."""
    settings["learners"] = learner
    if recipe:
        settings["recipe"] = recipe_in_config(recipe)  # a file is copied in, for the cluster's sake
    return {key: value for key, value in settings.items() if value or value == 0}


def _check_folder(out: Path, dataset: Dataset) -> None:
    """Refuse a folder that lies inside the input, or in which a study would overwrite a file."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Name a folder for the study.")
    # A table lists its videos, so the folder around it is not searched.
    searched = dataset.store
    if not searched and not dataset.format_class.is_table:
        searched = dataset.root
    if searched and out.resolve().is_relative_to(Path(searched).resolve()):
        raise InputError(f"{out} lies inside {searched}. Name a folder outside it.")
    if is_a_study(out):
        return
    for name in (*STARTER_FILES, *OUTPUTS):
        if (out / name).exists():
            raise InputError(
                f"{out / name} exists already, and is no study's. Name another folder."
            )


def _plan_and_save(name: str, dataset: Dataset, settings: dict[str, Any]) -> TableSpec:
    """Plan the whole study, so that a mistake stops it before any job. Then save its options.

    Returns:
        The study's summary table, as planned.
    """
    user_config = read_yaml(Path("config.yaml")) or {}
    if not isinstance(user_config, dict):
        raise InputError("config.yaml must hold keys and their values")
    saved_keys = {"format", "root", "lists", "videos", "store", "keep", *OPTION_KEYS}
    location = dataset.model_dump(include=saved_keys)
    study_keys = {"dataset": name} | settings
    options = {
        "datasets": {name: {key: value for key, value in location.items() if value}},
        "studies": {name: study_keys},
    }

    # Unless the user has chosen, a table that has a split of its own is not cross-validated.
    config = load_config(merged(user_config, options))
    if "folds" in settings:
        study_keys["split"] = False
    elif not {"folds", "split"} & config.studies[name].model_fields_set:
        clips = Planner(config, Graph()).benchmarks.listed(name).clips
        study_keys["split"] = any({TEST, VAL} & set(clip.splits) for clip in clips)
    config = load_config(merged(user_config, options))
    check_studies(config)

    graph = Graph()
    with graph.transaction():
        planner = Planner(config, graph)
        targets = Targets(planner)
        targets.pack(name)
        table = targets.table(f"studies/{name}/summary")
    check_readable(planner, name)
    write_study_options(options)
    for note in planner.benchmarks.located(name).notes:
        log.info(f"note: {note}.")
    return table


def _early_accuracy(table: TableSpec) -> EarlyResult:
    facts = table.study
    assert facts is not None
    assert table.accuracy is not None
    return EarlyResult(table.accuracy, lambda: headline(load_summary(facts, "accuracy")))


def _print_results(table: TableSpec, out: Path) -> None:
    assert table.study is not None
    summary = load_summary(table.study)
    print("", *brief(summary), "", sep="\n", flush=True)
    for extraction in read_extraction_issues([table]).values():
        for warning in extraction.warnings:
            log.warning(warning)
        if extraction.skipped:
            names = a_few(f"{clip} ({reason})" for clip, reason in extraction.skipped.items())
            log.warning(f"the figures leave out skipped clips: {names}")
    if table.study.timeline_method:
        _warn_of_unread_recordings(table)
    print(f"model:  {out / 'model'}")
    print(f"report: {out / 'report.html'}")


def _warn_of_unread_recordings(table: TableSpec) -> None:
    skipped: dict[str, str] = {}
    for trial in table.timeline_cell().trials:
        skipped |= TimelineScores.load(trial.output_file).skipped
    if skipped:
        names = a_few(f"{video} ({reason})" for video, reason in skipped.items())
        log.warning(f"the timeline leaves out skipped recordings: {names}")


def main(**options: Any) -> None:
    """Run `study`, and take off its errors the config keys, which the user never wrote."""
    try:
        study(**options)
    except InputError as error:
        raise InputError(_CONFIG_KEY_PREFIX.sub("", str(error))) from None


if __name__ == "__main__":
    run_worker(main, on_interrupt=RESUMABLE)
