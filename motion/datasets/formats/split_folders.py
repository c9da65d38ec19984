"""Tell the folders that name the sides of a split from those that name classes."""

import re
from collections import defaultdict
from collections.abc import Collection
from itertools import takewhile
from typing import NamedTuple

from motion.core.clips import TEST, TRAIN, VAL
from motion.core.errors import InputError, a_few
from motion.datasets.tables.spellings import SPLIT_SPELLINGS

_EVAL = "eval"  # which is validation, unless another folder is
_SIDES = SPLIT_SPELLINGS | {"trainval": TRAIN, "trn": TRAIN, "tst": TEST}
_SIDES |= {"eval": _EVAL, "evaluation": _EVAL}
_SIDE = "|".join(sorted(_SIDES, key=len, reverse=True))
# Words that say only that a folder holds footage.
_FILLER = (
    r"(?:(?:video|vid|clip|movie|frame|image|img|file|recording|sample|sequence|dataset|data|set|"
    r"subset|split|folder|dir|rgb|raw|for|all)s?)"
)
_PLAIN_NAME = re.compile(rf"{_FILLER}*({_SIDE}){_FILLER}*")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_MAX_SIDES = 3
_ADVICE = (
    "Name the split folders train, val and test, and put all else in them or away from them. "
    "Or list the clips in a clips.csv."
)

Folders = tuple[str, ...]  # those that a clip lies in, from the top


class Place(NamedTuple):
    """What a clip's folders say of it. `splits` has its side, if there is a split."""

    label: str
    splits: tuple[str, ...] = ()


class _Name(NamedTuple):
    """A folder's name that has a side in it. `rest` is its other words, if those say anything."""

    side: str
    rest: str = ""


def read_folders(paths: Collection[Folders]) -> dict[Folders, Place]:
    """Return the class and the side of the clips in each of these folders.

    A folder that lies outside the split folders, and has no classes, gets no entry.

    Raises:
        InputError: Some folders could be splits or classes.
    """
    sides_by_depth = [_sides_at(depth, paths) for depth in range(max(map(len, paths)))]
    for depth, sides in enumerate(sides_by_depth):
        if len(set(sides.values())) > 1:
            return _read_split(paths, depth, sides)
    for depth, sides in enumerate(sides_by_depth):
        if sides and _is_one_side(paths, depth, sides):
            return _read_split(paths, depth, sides)
    return {path: Place(path[0] if path else "") for path in paths}


def notes_on_classes(places: dict[Folders, Place]) -> list[str]:
    """Return a note if the classes may be sides under names that we do not know."""
    inner = defaultdict[str, set[str]](set)
    for path, place in places.items():
        if place.splits or len(path) < 2:
            return []
        inner[path[0]].add(path[1])
    first, *others = inner.values()
    if not 0 < len(others) < _MAX_SIDES or len(first) < 2 or any(own != first for own in others):
        return []
    return [
        f"the classes are {a_few(sorted(inner))}, though each holds the same folders, "
        f"{a_few(sorted(first))}. If they are a split, name them train, val and test"
    ]


def _read_name(folder: str) -> _Name | None:
    words = [word.lower() for word in _WORD.findall(folder)]
    plain = _PLAIN_NAME.fullmatch("".join(words))
    if plain:
        return _Name(_SIDES[plain[1]])
    sides = [word for word in words if word in _SIDES]
    if len(sides) != 1:
        return None
    return _Name(_SIDES[sides[0]], " ".join(word for word in words if word not in _SIDES))


def _sides_at(depth: int, paths: Collection[Folders]) -> dict[str, str]:
    """Return the side of each folder at a depth that is named after one.

    `kth_train` is a side beside `kth_test`, and `weight_training` is none beside `driving_test`.
    """
    names = {folder: _read_name(folder) for folder in {p[depth] for p in paths if len(p) > depth}}
    by_rest: dict[str, dict[str, str]] = defaultdict(dict)
    for folder, name in (_without_numbers(names) or names).items():
        if name:
            by_rest[name.rest][folder] = name.side
    sides = by_rest.pop("", {})
    families = [family for family in by_rest.values() if len(set(family.values())) > 1]
    for family in families:
        inside = [path for path in paths if len(path) > depth and path[depth] in family]
        if any(len(path) > depth + 1 for path in inside):
            if len(families) > 1:
                folders = a_few(sorted(folder for family in families for folder in family), 6)
                raise InputError(f"the folders {folders} seem to be several splits. {_ADVICE}")
            sides |= family
        elif len(inside) == len(paths):
            raise _could_be_either(family)

    eval_side = TEST if VAL in sides.values() and TEST not in sides.values() else VAL
    return {folder: eval_side if side == _EVAL else side for folder, side in sides.items()}


def _without_numbers(folders: Collection[str]) -> dict[str, _Name | None]:
    """Read names such as `01_train` and `test_20`, or none if a side then has several folders."""
    names = {folder: _read_name(re.sub(r"\d+", " ", folder)) for folder in folders}
    plain_sides = [name.side for name in names.values() if name and not name.rest]
    return names if len(plain_sides) == len(set(plain_sides)) > 1 else {}


def _is_one_side(paths: Collection[Folders], depth: int, sides: dict[str, str]) -> bool:
    """Tell whether all clips lie in split folders of one side. Beside `bus`, `train` is a class."""
    inside = [path for path in paths if len(path) > depth and path[depth] in sides]
    if len(inside) == len(paths):
        return True
    is_top = len({path[:depth] for path in paths}) == 1
    if is_top and all(len(path) > depth + 1 for path in inside):
        raise _could_be_either({path[depth] for path in paths if len(path) > depth})
    return False


def _read_split(
    paths: Collection[Folders], depth: int, sides: dict[str, str]
) -> dict[Folders, Place]:
    """Read clips whose folders at a depth are the sides, with the classes above or below them."""
    inside = [path for path in paths if len(path) > depth and path[depth] in sides]
    above = {path[:depth] for path in inside}
    shared = takewhile(lambda folders: len(set(folders)) == 1, zip(*above, strict=True))
    wrappers = tuple(folders[0] for folders in shared)
    below = _without_wrappers({path: path[depth:] for path in inside})
    has_classes_below = any(below.values())
    if has_classes_below and len(above) > 1:
        names = a_few(sorted(map("/".join, above)))
        raise InputError(
            f"the classes could be the folders above the split folders, such as {names}, or those "
            f"below them. {_ADVICE}"
        )

    places = {}
    for path in inside:
        classes_above = path[len(wrappers) : depth] or wrappers[-1:]  # one class is a wrapper too
        classes = below[path] if has_classes_below else classes_above
        places[path] = Place(classes[0] if classes else "", (sides[path[depth]],))

    labels = {place.label for place in places.values()}
    doubtful = set()
    for path in paths:
        if path in places or path == wrappers[: len(path)]:
            continue
        is_beside_sides = has_classes_below and path[:depth] == wrappers
        if not is_beside_sides or labels.intersection(path):  # it may be a class, or a side
            doubtful.add("/".join(path[: depth + 1]))
    if doubtful:
        raise InputError(
            f"the clips in {a_few(sorted(doubtful))} lie outside the split folders "
            f"{a_few(sorted(sides))}, so their side is unknown. {_ADVICE}"
        )
    return places


def _without_wrappers(from_side: dict[Folders, Folders]) -> dict[Folders, Folders]:
    """Return what follows each side's folder, and not the wrapper in `train/videos/walk`."""

    def is_wrapper(folders: Folders) -> bool:
        side, *rest = folders
        if len(rest) < 2:
            return False
        return rest[0] == side or bool(re.fullmatch(_FILLER, rest[0].lower()))

    unwrapped = {folders[0] for folders in from_side.values() if not is_wrapper(folders)}
    return {
        path: folders[1 if folders[0] in unwrapped else 2 :] for path, folders in from_side.items()
    }


def _could_be_either(folders: Collection[str]) -> InputError:
    return InputError(
        f"the folders {a_few(sorted(folders), 6)} could be classes, or the sides of a split. If "
        f"they are classes, rename them. If they are sides: {_ADVICE}"
    )
