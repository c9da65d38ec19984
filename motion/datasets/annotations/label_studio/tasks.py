"""Read the tasks in Label Studio's JSON, and choose the annotation that counts for each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from motion.core.errors import InputError
from motion.datasets.annotations.files import Saved, has_suffix, read_document, read_head
from motion.datasets.annotations.videos import is_audio, is_video

_OWN_KEYS = re.compile(r'"(timelinelabels|from_name|lead_time|cancelled_annotations)"')
_LIKELY_KEYS = re.compile(r'"(labels|annotations|predictions)"\s*:\s*\[')
# What JSON-MIN puts among a task's data.
_RECORD_KEYS = "id annotator annotation_id created_at updated_at lead_time agreement".split()
_LOCAL_FILES = "/data/local-files/?d="


class Result(Saved):
    """A region, or an answer about the whole task, with the control tag that made it."""

    from_name: str = ""
    to_name: str = ""
    value: dict[str, Any] = {}
    meta: dict[str, Any] | None = None
    original_length: float | None = None


class Annotation(Saved):
    """One person's work on a task."""

    result: list[Result] | None = None
    was_cancelled: bool | None = None
    ground_truth: bool | None = None
    created_at: str | None = None
    updated_at: str | None = None


class _SavedTask(Saved):
    id: str | None = None
    data: dict[str, Any]
    annotations: list[Annotation] = []
    label_config: str = ""


class Task(NamedTuple):
    """A video, and what was said of it.

    Attributes:
        file: The export that has it.
        position: Its number in Label Studio, or else in that file, for messages.
        data: What was imported: the video's address, and any other fields.
        annotations: Those that were submitted. Predictions and drafts are none.
        label_config: The project's labelling interface, which only a webhook's JSON has.
    """

    file: Path
    position: str
    data: dict[str, Any]
    annotations: list[Annotation]
    label_config: str

    @property
    def place(self) -> str:
        """Its file and its position there, for a message."""
        return f"{self.file}, {self.position}"


def is_export(file: Path) -> bool:
    """Tell whether a file is Label Studio's JSON of videos or of their sound."""
    if not has_suffix(file, (".json",)):
        return False
    head = read_head(file)
    has_own_keys = bool(_OWN_KEYS.search(head))
    if not (has_own_keys or _LIKELY_KEYS.search(head)):
        return False
    try:
        tasks = list(read_tasks(file))
    except InputError:
        return has_own_keys
    has_results = has_own_keys or any(task.annotations for task in tasks)
    return has_results and any(media_paths(task.data) for task in tasks)


def read_tasks(file: Path) -> Iterator[Task]:
    """Yield the tasks of an export as JSON or JSON-MIN, or the one that a storage or a hook got."""
    document = read_document(file)
    records = document if isinstance(document, list) else [document]
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(f"{file} is not an export of Label Studio, which is a list of tasks")
        saved = _SavedTask.parse(_in_full_layout(record), f"{file}, entry {number}")
        submitted = [found for found in saved.annotations if not found.was_cancelled]
        position = f"task {saved.id}" if saved.id else f"entry {number}"
        yield Task(file, position, saved.data, submitted, saved.label_config)


def choose_annotations(tasks: Iterable[Task], notes: list[str]) -> list[tuple[Task, Annotation]]:
    """Return each annotated task once, with its ground truth, or else with its latest annotation.

    A task may come several times: in JSON-MIN, and in exports of different days.
    """
    versions = defaultdict[tuple[str, ...], list[tuple[Task, Annotation]]](list)
    for task in tasks:
        key = (task.position, *sorted(media_paths(task.data).values()))
        versions[key] += [(task, annotation) for annotation in task.annotations]
    n_unannotated = sum(not found for found in versions.values())
    if n_unannotated:
        notes.append(
            f"{n_unannotated:,} task(s) have no submitted annotation, and are left out. A "
            "prediction counts only once it is submitted in Label Studio"
        )
    n_several = sum(len(found) > 1 for found in versions.values())
    if n_several:
        notes.append(
            f"{n_several:,} task(s) have several annotations, of which the ground truth is read, "
            "or else the latest"
        )
    return [max(reversed(found), key=_precedence) for found in versions.values() if found]


def media_paths(data: dict[str, Any]) -> dict[str, str]:
    """Return the paths of the videos among a task's data, or else of its sound, by their keys."""
    paths = {key: _path_of(value) for key, value in data.items() if isinstance(value, str)}
    videos = {key: path for key, path in paths.items() if is_video(path)}
    return videos or {key: path for key, path in paths.items() if is_audio(path)}


def _path_of(address: str) -> str:
    """Return the path in an address, without any host, and without a signature."""
    _, is_local, local_path = address.partition(_LOCAL_FILES)
    if is_local:
        return unquote(local_path)
    url = re.fullmatch(r"(\w+)://[^/]*(.*)", address)
    if not url:
        return unquote(address) if address.startswith("/data/") else address
    scheme, path = url.groups()
    is_escaped = scheme in ("http", "https", "file")  # a bucket's key is not
    return unquote(re.split("[?#]", path)[0]) if is_escaped else path


def _precedence(version: tuple[Task, Annotation]) -> tuple[bool, str]:
    _, annotation = version
    return bool(annotation.ground_truth), annotation.updated_at or annotation.created_at or ""


def _in_full_layout(record: dict[str, Any]) -> dict[str, Any]:
    """Return a record as the full export has it: a task, with its data and its annotations."""
    task = record.get("task")
    if isinstance(task, dict):
        project = record.get("project")
        config = project.get("label_config") if isinstance(project, dict) else None
        annotation = record.get("annotation", record)
        return task | {"annotations": [annotation], "label_config": config or ""}
    if isinstance(record.get("data"), dict):
        return {"annotations": record.get("completions", [])} | record

    # JSON-MIN has each control's regions under its name, beside the data.
    data = {}
    results = []
    for key, value in record.items():
        if isinstance(value, list) and all(isinstance(region, dict) for region in value):
            results += [{"from_name": key, "value": region} for region in value]
        elif key not in _RECORD_KEYS:
            data[key] = value
    is_annotated = results or record.get("annotation_id")
    annotations = [record | {"result": results}] if is_annotated else []
    return {"id": record.get("id"), "data": data, "annotations": annotations}
