"""Put the clips that CVDF published again in the place of Kinetics' damaged ones."""

from pathlib import Path

from motion.datasets.footage import scan
from motion.datasets.names import file_stem

# The archive unpacks to the second, and CVDF's script puts that inside the first.
REPLACEMENT_FOLDERS = ("replacement", "replacement_for_corrupted_k400")


def with_replacements(
    found: dict[str, list[str]], download: Path, videos: Path
) -> dict[str, list[str]]:
    """Let each replacement supersede the clip of the same file name, and take its id.

    Args:
        found: The paths of each clip under `videos`, by id.
        download: The download's folder, whose replacements may lie outside `videos`.
        videos: The folder that was scanned.

    Returns:
        `found` without the damaged files. A replacement that supersedes none keeps its own id.
    """
    originals = dict(found)
    replacements = {name: originals.pop(name) for name in found if _is_replacement(name)}
    for folder in REPLACEMENT_FOLDERS:
        if download != videos and (download / folder).is_dir():
            for name, paths in scan(download / folder).items():
                replacements.setdefault(f"{folder}/{name}", paths)
    by_stem: dict[str, str] = {}
    for name in replacements:
        by_stem.setdefault(file_stem(name), name)
    damaged = [name for name in originals if file_stem(name) in by_stem]
    superseded = {name: replacements[by_stem[file_stem(name)]] for name in damaged}
    taken = set(map(file_stem, damaged))
    added = {name: replacements[name] for stem, name in by_stem.items() if stem not in taken}
    return originals | superseded | added


def replacement_notes(download: Path) -> list[str]:
    """Return a note if a folder is CVDF's download of Kinetics-400 without its replacements."""
    from_cvdf = (download / "annotations").is_dir() and (download / "train").is_dir()
    if not from_cvdf or (download / REPLACEMENT_FOLDERS[1]).is_dir():
        return []
    if any((download / REPLACEMENT_FOLDERS[0]).glob("**/*.mp4")):
        return []
    return [
        f"{download / REPLACEMENT_FOLDERS[0]} has no clips: unpack CVDF's "
        "replacement_for_corrupted_k400.tgz there, or Kinetics-400's damaged clips are skipped"
    ]


def _is_replacement(name: str) -> bool:
    return any(folder in REPLACEMENT_FOLDERS for folder in name.split("/")[:-1])
