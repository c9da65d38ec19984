"""Find a list inside its authors' repository, cloned or unpacked whole."""

from pathlib import Path
from typing import NamedTuple

from motion.core.errors import InputError


class Repository(NamedTuple):
    """A repository of lists or annotations.

    Attributes:
        title: What its authors call it.
        folder: The folder that config expects it in.
        clone: The name of a clone. GitHub's archive adds the branch, as in `tc-clip-main`.
        inner: The folders in it under which its lists lie.
        sign: A path that only this repository has.
    """

    title: str
    folder: str
    clone: str
    inner: tuple[str, ...]
    sign: str


# By the format of their lists.
REPOSITORIES = {
    "tc_clip": Repository(
        "TC-CLIP", "tc_clip", "tc-clip", ("datasets_splits",), "datasets_splits/hmdb_splits"
    ),
    "trx": Repository("TRX", "trx", "trx", ("splits",), "splits/ucf_ARN"),
    "something": Repository(
        "Something-Else",
        "something_else",
        "something_else",
        ("code/dataset_splits", "dataset_splits"),
        "code/dataset_splits/fewshot",
    ),
    "pa_hmdb51": Repository("PA-HMDB51", "pa_hmdb51", "PA-HMDB51", (), "PrivacyAttributes"),
    "stprivacy": Repository(
        "STPrivacy",
        "stprivacy",
        "stprivacy",
        ("annotations",),
        "annotations/ucf101_privacy_attribute_label.pickle",
    ),
}


def in_repository(kind: str, path: Path) -> Path:
    """Find a file that config names as if the lists had been copied out of their repository.

    Args:
        kind: The file's format.
        path: Where config says that it is, such as `splits/tc_clip/hmdb_splits/val1.txt`.

    Returns:
        Its place in the repository, such as `splits/tc_clip/datasets_splits/hmdb_splits/val1.txt`.
        That is `path` itself if it exists, or if no repository there has the file.

    Raises:
        InputError: If two copies of the repository have it.
    """
    if kind not in REPOSITORIES or path.exists():
        return path
    repository = REPOSITORIES[kind]
    base = next(folder for folder in path.parents if folder.exists())
    missing = path.relative_to(base)
    copies = [*base.glob(repository.clone), *sorted(base.glob(f"{repository.clone}-*"))]
    if missing.parts[0] == repository.folder:  # a copy may stand in that folder's place
        missing = missing.relative_to(repository.folder)
    else:
        copies.append(base)
    places = [copy / inner / missing for copy in copies for inner in ("", *repository.inner)]
    found = [place for place in places if place.exists()]
    if len(found) > 1:
        raise InputError(f"{found[0]} and {found[1]} could both be {path}. Move one away.")
    return found[0] if found else path
