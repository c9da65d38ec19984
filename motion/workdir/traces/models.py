"""The saved models of a working folder: which saw erased footage, and which name erased people."""

import json
from pathlib import Path
from typing import Any

from motion.core.clips import is_binary
from motion.core.errors import InputError
from motion.core.files import read_json, write_text
from motion.core.layout import RESULTS, RUNS, JobName
from motion.predict.saved.settings import MODEL_CONFIG, UNRECORDED
from motion.workdir.traces.lineage import Lineage

# Where a model's folder may lie: it is the folder itself, a study's copy, or a run's.
_MODEL_PATTERNS = (MODEL_CONFIG, f"*/{MODEL_CONFIG}", f"{RESULTS}/*/*/model/{MODEL_CONFIG}")
# The keys under which a description lists the names of a model's outputs.
_OUTPUT_KEYS = ("attributes", "classes")


def read_training_videos(folders: list[Path]) -> dict[Path, set[str]]:
    """Return the digests of the videos that each model in some folders was trained on.

    A model that does not record them all has `UNRECORDED` among them.
    """
    descriptions: set[Path] = set()
    for folder in folders:
        for pattern in _MODEL_PATTERNS:
            descriptions.update(file.resolve() for file in folder.glob(pattern))

    videos_by_model = {}
    for file in sorted(descriptions):
        try:
            videos_by_model[file.parent] = set(read_json(file)["training_videos"])
        except (InputError, KeyError, TypeError):
            videos_by_model[file.parent] = {UNRECORDED}
    return videos_by_model


def find_descriptions_naming(folder: Path, values: set[str], lineage: Lineage) -> list[Path]:
    """Return the descriptions of the runs that predict one of some values, as an attacker does."""
    if not values:
        return []
    found = []
    for run in sorted((folder / RUNS).glob("*/")):
        if lineage.is_clean(JobName("train", run.name)):
            continue
        for file in (run / "model" / MODEL_CONFIG, run / "run.json"):
            try:
                content = read_json(file)
            except (FileNotFoundError, InputError):
                continue
            if _rename_outputs(content, values) != content:
                found.append(file)
    return found


def remove_values(description: Path, values: set[str]) -> None:
    """Call a model's outputs for these values `erased N`. It still loads, and scores as before."""
    renamed = _rename_outputs(read_json(description), values)
    write_text(description, json.dumps(renamed, indent=2))


def _rename_outputs(content: Any, values: set[str], is_under_output_key: bool = False) -> Any:
    """Return a copy of some JSON in which no list of a model's outputs has one of the values."""
    if isinstance(content, dict):
        return {
            key: _rename_outputs(item, values, is_under_output_key or key in _OUTPUT_KEYS)
            for key, item in content.items()
        }
    is_list_of_names = isinstance(content, list) and all(isinstance(name, str) for name in content)
    # 0 and 1 name nobody, and they decide the shape of the head.
    if is_under_output_key and is_list_of_names and not is_binary(content):
        return [
            f"erased {number}" if name in values else name
            for number, name in enumerate(content, start=1)
        ]
    return content
