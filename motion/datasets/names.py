"""Match the spellings of one clip across lists, annotations and files."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection

from motion.video.arrays.files import ARRAY_SUFFIXES

VIDEO_SUFFIXES = frozenset(
    ".3g2 .3gp .264 .265 .asf .avi .dav .divx .dv .f4v .flv .gif .h264 .h265 .hevc .ivf .m1v .m2t "
    ".m2ts .m2v .m4v .mjpeg .mjpg .mkv .mod .mov .mp4 .mpeg .mpg .mts .mxf .nut .ogv .qt .rm "
    ".rmvb .tod .ts .vob .webm .wmv .y4m".split()
)
CLIP_SUFFIXES = VIDEO_SUFFIXES | ARRAY_SUFFIXES
ARCHIVE_SUFFIXES = frozenset({".7z", ".gz", ".rar", ".tar", ".tgz", ".zip"})

_TIMES = re.compile(r"_\d{6}_\d{6}$")
# HMDB's names lose these in most copies, since shells choke on them.
_DROPPED = str.maketrans("", "", "()&;")


def clip_name(spelling: str) -> str:
    """Return a listed name with forward slashes, and without a video's extension."""
    name = spelling.strip().replace("\\", "/").removeprefix("./")
    stem, dot, suffix = name.rpartition(".")
    return stem if dot and f".{suffix.lower()}" in CLIP_SUFFIXES else name


def folded(name: str) -> str:
    """Return a name as a file system that ignores case and Unicode form would see it."""
    return unicodedata.normalize("NFC", name).casefold()


def file_stem(name: str) -> str:
    """Return a clip's name without its folders."""
    return name.rpartition("/")[2]


def _loose_stem(name: str) -> str:
    return folded(file_stem(name)).translate(_DROPPED)


def _youtube_id(name: str) -> str:
    return _TIMES.sub("", file_stem(name))


def match(
    names: Collection[str], candidates: Collection[str], *, any_folder: bool = True
) -> dict[str, str]:
    """Pair each name with the candidate that is the same clip, where just one can be.

    Looser spellings are tried in turn. `any_folder` is for published datasets, whose file names
    are unique. In a lab's own, `walk/01` must never be taken for `run/01`.
    """
    keys: list[Callable[[str], str]] = [folded]
    if any_folder:
        keys += [file_stem, _loose_stem, _youtube_id]
    pairs = {name: name for name in set(names).intersection(candidates)}
    for key in keys:
        if len(pairs) == min(len(names), len(candidates)):
            break
        ours, theirs = {n: key(n) for n in names}, {c: key(c) for c in candidates}
        listed, offered = Counter(ours.values()), Counter(theirs.values())
        taken = set(pairs.values())
        free = {k: c for c, k in theirs.items() if offered[k] == listed[k] == 1 and c not in taken}
        for name, spelling in ours.items():
            if name not in pairs and spelling in free:
                other_cut = (
                    key is _youtube_id and _TIMES.search(name) and _TIMES.search(free[spelling])
                )
                if not other_cut:
                    pairs[name] = free[spelling]
    return pairs
