"""The rehearsal's working folder, which shares nothing with the real run's."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from motion.core.errors import InputError
from motion.core.files import write_text
from workflow.config.schema import Config
from workflow.jobs.environment import PROJECT
from workflow.jobs.graph import CACHE, RESULTS
from workflow.layouts.files import OWN_TABLES
from workflow.layouts.table import TableLayout

TABLE = "not-a-result"
MARKER = Path("REHEARSAL.txt")
SNAKEFILE = Path("Snakefile")
SETTINGS = Path("rehearsal.yaml")
ESTIMATE = Path("estimate.txt")
TIMINGS = CACHE / "timings"

_NO_PATHS = ("library", "templates", "prompt")  # keys among those that may hold paths
_NOTICE = (
    "`motion rehearse` made this folder. Its models have seen a few clips for a few steps, so\n"
    "nothing here is a result. The next rehearsal deletes it all, and so may you.\n"
)


def check_ours(folder: Path) -> None:
    """Stop unless the folder is new, empty, or an earlier rehearsal's."""
    if not folder.exists() or (folder / MARKER).is_file():
        return
    if not folder.is_dir() or any(folder.iterdir()):
        raise InputError(f"{folder} exists already, and is no rehearsal's. Name another --folder.")


@contextmanager
def emptied(folder: Path) -> Iterator[None]:
    """Be alone in the folder, without what an earlier rehearsal made: every job must run anew."""
    write_text(folder / MARKER, _NOTICE)
    try:
        lock = FileLock(folder / ".lock", timeout=0).acquire()
    except Timeout:
        raise InputError(f"another rehearsal is running in {folder}") from None
    with lock:
        (folder / ESTIMATE).unlink(missing_ok=True)
        for made in (folder / RESULTS, folder / CACHE, folder / ".snakemake"):
            if made.is_symlink():
                made.unlink()  # it may lead to the real run's
            elif made.exists():
                shutil.rmtree(made)
        yield


def write_workflow(user: dict[str, Any], layout: TableLayout) -> None:
    """Give the current folder a Snakefile, the `user`'s config, and the table to build."""
    write_text(SNAKEFILE, f"include: {str(PROJECT / 'workflow/Snakefile')!r}\n")
    write_text(SETTINGS, yaml.safe_dump(user, allow_unicode=True, sort_keys=False))
    table = layout.model_dump(mode="json", exclude_unset=True)
    write_text(OWN_TABLES / f"{TABLE}.yaml", yaml.safe_dump(table, sort_keys=False))


def absolute_paths(config: Config) -> dict[str, Any]:
    """Return the changes that let config's files be found from another working folder."""
    settings = config.model_dump(mode="json")
    return {
        "data_root": os.path.abspath(config.data_root.expanduser()),
        "datasets": {
            name: _absolute({"store": dataset.store}) for name, dataset in config.datasets.items()
        },
        "roles": {"pretraining": _pretraining(settings["roles"]["pretraining"])},
        "text": _absolute(settings["text"]),
        "models": {
            name: _absolute({"name": model.name, "weights": model.weights})
            for name, model in config.models.items()
        },
        "features": {
            name: _absolute(features.model_dump(mode="json", exclude_unset=True))
            for name, features in config.features.items()
        },
    }


def _pretraining(role: str | dict[str, str] | None) -> Any:
    """A benchmark's name stays a name, though a folder here may have the same."""
    if not isinstance(role, dict):
        return role
    return {model: os.path.abspath(os.path.expanduser(path)) for model, path in role.items()}


def _absolute(value: Any) -> Any:
    """Make each text absolute that names a file or a folder. Others name models on a hub."""
    if isinstance(value, dict):
        return {key: each if key in _NO_PATHS else _absolute(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_absolute(each) for each in value]
    if not isinstance(value, str):
        return value
    path = value.removeprefix("local-dir:")
    if not os.path.exists(path):
        return value
    return value.removesuffix(path) + os.path.abspath(path)
