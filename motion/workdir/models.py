"""The saved models of a working folder: which saw erased footage, and which name erased people."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from motion.core.clips import is_binary
from motion.core.errors import InputError
from motion.core.files import read_json, write_text
from motion.core.layout import RUNS, JobName
from motion.predict.saved.settings import MODEL_CONFIG, UNRECORDED
from motion.workdir.lineage import Lineage

CHECKPOINT = "checkpoint.pt"


def list_models(folders: list[Path], videos: set[str]) -> Iterator[str]:
    """Yield the lines that list the models which were, or may have been, trained on some videos."""
    places = (MODEL_CONFIG, f"*/{MODEL_CONFIG}", f"results/*/*/model/{MODEL_CONFIG}")
    files = sorted({x.resolve() for at in folders for place in places for x in at.glob(place)})
    seen = {}
    for file in files:
        try:
            seen[file.parent] = set(read_json(file)["training_videos"])
        except (InputError, KeyError, TypeError):
            seen[file.parent] = {UNRECORDED}
    trained = [model for model, own in seen.items() if own & videos]
    yield f"{len(trained):,} of {len(seen):,} model(s) there were trained on such footage"
    yield from (f"  {model}" for model in trained)
    if unsure := [model for model, own in seen.items() if UNRECORDED in own and not own & videos]:
        yield f"{len(unsure):,} more may have been, since they do not record all their videos"
        yield from (f"  {model}" for model in unsure)


def naming_values(folder: Path, values: set[str], lineage: Lineage) -> list[Path]:
    """Return the descriptions of the runs that predict one of some values, as an attacker does."""
    found = []
    for run in sorted((folder / RUNS).glob("*/")) if values else ():
        if lineage.is_clear(JobName("train", run.name)):
            continue
        for file in (run / "model" / MODEL_CONFIG, run / "run.json"):
            with suppress(FileNotFoundError, InputError):
                content = read_json(file)
                if _without(content, values) != content:
                    found.append(file)
    return found


def remove_values(description: Path, values: set[str]) -> None:
    """Call those outputs of a model `erased N`. It still loads, and scores as before."""
    write_text(description, json.dumps(_without(read_json(description), values), indent=2))


def _without(value: Any, erased: set[str], lists_outputs: bool = False) -> Any:
    if isinstance(value, dict):
        return {
            key: _without(each, erased, lists_outputs or key in ("attributes", "classes"))
            for key, each in value.items()
        }
    is_texts = isinstance(value, list) and all(isinstance(each, str) for each in value)
    # 0 and 1 name nobody, and they decide the shape of the head.
    if lists_outputs and is_texts and not is_binary(value):
        return [f"erased {n}" if x in erased else x for n, x in enumerate(value, 1)]
    return value
