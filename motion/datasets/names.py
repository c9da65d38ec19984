"""Match the spellings of one clip across lists, privacy labels and files."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import takewhile

from motion.video.arrays.files import ARRAY_SUFFIXES
from motion.video.folders.archives import ARCHIVE_SUFFIX
from motion.video.folders.names import VIDEO_SUFFIXES
from motion.video.logs.layout import LOG_SUFFIXES

CLIP_SUFFIXES = VIDEO_SUFFIXES | ARRAY_SUFFIXES
_FOOTAGE_SUFFIXES = CLIP_SUFFIXES | LOG_SUFFIXES  # a text file may also be a list of clips
ARCHIVE_SUFFIXES = frozenset({".7z", ".gz", ".rar", ".tar", ".tgz", ".zip"})

# A clip of Kinetics is named by its YouTube id, and then the seconds at which it was cut.
_CUT_TIMES = re.compile(r"_\d{6}_\d{6}$")
# HMDB's names lose these in most copies, since shells choke on them.
_WITHOUT_SHELL_CHARACTERS = str.maketrans("", "", "()&;")


def clip_name(spelling: str) -> str:
    """Return a listed name with forward slashes, and without a video's extension."""
    name = spelling.strip().replace("\\", "/").removeprefix("./")
    stem, dot, suffix = name.rpartition(".")
    if dot and f".{suffix.lower()}" in _FOOTAGE_SUFFIXES:
        return stem
    return name


def without_extension(name: str) -> str:
    """Return a file's name without its extension, of which `.tar.gz` is one."""
    archive = ARCHIVE_SUFFIX.search(name)
    return name[: archive.start()] if archive else os.path.splitext(name)[0]


def file_stem(name: str) -> str:
    """Return a clip's name without its folders."""
    return name.rpartition("/")[2]


def match(
    names: Collection[str], candidates: Collection[str], *, any_folder: bool = True
) -> dict[str, str]:
    """Pair each name with the candidate that is the same clip, where just one can be.

    Exact spellings are paired first, and then ever looser ones.

    Args:
        names: The clips to look for.
        candidates: The clips that there are.
        any_folder: Whether a clip may lie in another folder than its name says. That is for
            published datasets, whose file names are unique. In a lab's own, `walk/01` must never
            be taken for `run/01`.

    Returns:
        The candidate of each name that has one.
    """
    simplifications: list[Callable[[str], str]] = [fold_case]
    if any_folder:
        simplifications += [file_stem, _loose_stem, _youtube_id]
    pairs = {name: name for name in set(names).intersection(candidates)}
    for simplify in simplifications:
        if len(pairs) == min(len(names), len(candidates)):
            break
        taken = set(pairs.values())
        unique_candidates = _by_unique_spelling(candidates, simplify)
        for spelling, name in _by_unique_spelling(names, simplify).items():
            candidate = unique_candidates.get(spelling)
            if candidate is None or name in pairs or candidate in taken:
                continue
            if simplify is _youtube_id and _CUT_TIMES.search(name) and _CUT_TIMES.search(candidate):
                continue  # they are two cuts of one video
            pairs[name] = candidate
    return pairs


def _by_unique_spelling(names: Collection[str], simplify: Callable[[str], str]) -> dict[str, str]:
    """Map simplified spellings to their names. A spelling that several names share is left out."""
    spellings = {name: simplify(name) for name in names}
    counts = Counter(spellings.values())
    return {spelling: name for name, spelling in spellings.items() if counts[spelling] == 1}


def fold_case(name: str) -> str:
    """Return a name as a file system that ignores case and Unicode form would see it."""
    return unicodedata.normalize("NFC", name).casefold()


def count_shared_folders(one: Sequence[str], other: Sequence[str]) -> int:
    """Count the folders that two paths have in common, from their ends, whatever their case."""
    pairs = zip(reversed(one), reversed(other), strict=False)
    return len(list(takewhile(lambda pair: fold_case(pair[0]) == fold_case(pair[1]), pairs)))


def _loose_stem(name: str) -> str:
    return fold_case(file_stem(name)).translate(_WITHOUT_SHELL_CHARACTERS)


def _youtube_id(name: str) -> str:
    return _CUT_TIMES.sub("", file_stem(name))
