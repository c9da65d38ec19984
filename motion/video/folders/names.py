"""What a file's name says of it: its kind, its numbers, and whether it is a preview."""

import re

VIDEO_SUFFIXES = frozenset(
    ".3g2 .3gp .3gpp .264 .265 .asf .avi .dav .divx .dv .f4v .flv .gif .h264 .h265 .hevc .ivf .m1v "
    ".m2t .m2ts .m2v .m4v .mjpeg .mjpg .mkv .mod .mov .mp4 .mpeg .mpg .mts .mxf .nut .ogv .qt .rm "
    ".rmvb .tod .ts .vob .webm .wmv .y4m".split()
)
FRAME_SUFFIXES = frozenset(
    ".bmp .dpx .exr .jp2 .jpeg .jpg .npy .pam .pgm .png .pnm .ppm .tga .tif .tiff .webp".split()
)
GRID_SUFFIXES = frozenset({".asc", ".csv", ".dat", ".tsv", ".txt"})
NUMBER = re.compile(r"\d+")

_SYSTEM_FOLDERS = frozenset(
    {"__MACOSX", "@eaDir", "#recycle", "#snapshot", "$RECYCLE.BIN", "System Volume Information"}
)
_PREVIEW_FOLDERS = ("thumbnails", "thmbnl", "previews", "proxies")
_PREVIEW_WORDS = r"thumb(nail)?s?|thmbnl|previews?|prox(y|ies)|low_?res|poster"
_PREVIEW = rf"(?i)(?<![a-z])({_PREVIEW_WORDS})(?![a-z])([\W_]*[\d#]+(x[\d#]+|p))?"


def split_suffix(name: str) -> tuple[str, str]:
    """Return a file name's stem, and its suffix in lower case. It is quicker than `os.path`."""
    stem, dot, suffix = name.rpartition(".")
    return (stem, dot + suffix.lower()) if stem else (name, "")


def numbers_in(name: str) -> list[int]:
    """Return the numbers of a file's stem. A number's *place* is its index in this list."""
    return [int(number) for number in NUMBER.findall(split_suffix(name)[0])]


def pattern_of(name: str) -> str:
    """Return `img_#.png` for `img_7.PNG`."""
    stem, suffix = split_suffix(name)
    return NUMBER.sub("#", stem) + suffix


def is_numbered(name: str, suffixes: frozenset[str] = FRAME_SUFFIXES) -> bool:
    """Tell whether a file has one of these suffixes and a number, and so could be a frame."""
    stem, suffix = split_suffix(name)
    return suffix in suffixes and name[0] != "." and bool(NUMBER.search(stem))


def is_hidden(name: str) -> bool:
    """Tell whether a file or folder is hidden or the system's, and so no part of any dataset."""
    return name.startswith(".") or name in _SYSTEM_FOLDERS


def is_litter(name: str) -> bool:
    """Tell whether a hidden file or folder was made by the system, and is not worth a word."""
    return name.startswith("._") or name == ".DS_Store" or name in _SYSTEM_FOLDERS


def without_preview_word(stem: str) -> str:
    """Return `clip` for `clip_proxy`, nothing for `preview`, and any other name as it is."""
    rest, n_removed = re.subn(_PREVIEW, "", stem)
    return rest.strip("_-. ") if n_removed else stem


def has_preview_word(name: str) -> bool:
    """Tell whether a file's name, or a pattern of names, says that it is a preview."""
    stem, _ = split_suffix(name)
    return without_preview_word(stem) != stem


def is_preview_folder(name: str, siblings: list[str], beside_files: bool) -> bool:
    """Tell from its name whether a folder holds previews.

    Args:
        name: The folder's name.
        siblings: The names of the folders beside it.
        beside_files: Whether footage lies beside it. Among folders alone, `thumb` may be a class.
    """
    if name == "SUB":  # where Sony's cameras keep their proxies
        return "CLIP" in siblings
    if name.lower() in _PREVIEW_FOLDERS:
        return True
    return beside_files and not without_preview_word(name)
