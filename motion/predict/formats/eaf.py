"""ELAN's annotation format, EAF 3.0. A file holds one video."""

import mimetypes
import os
from datetime import datetime
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from motion.core.errors import InputError
from motion.predict.formats.tools import DESCRIPTION, LinkedVideo, ToolFormat, Tracks
from motion.predict.tracks import track_name

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
TIER_TYPE = "action"
VOCABULARY = "classes"
LANGUAGE = "und"  # ISO 639's "undetermined". A vocabulary must name one


class Eaf(ToolFormat):
    """A file for each video, with a tier for each person and a vocabulary of the classes."""

    name = "eaf"
    tool = "ELAN"

    def file_names(self, videos: list[LinkedVideo]) -> list[str]:
        if self.folder is None and len(videos) > 1:
            raise InputError(
                f"an ELAN file holds one video, and there are {len(videos):,}. "
                "Give --output FOLDER, which gets a file for each."
            )
        return [f"{video.name}.eaf" for video in videos]

    def documents(self, videos: dict[LinkedVideo, Tracks]) -> dict[str, str]:
        documents = {}
        for name, video in zip(self.file_names(list(videos)), videos, strict=True):
            path = (self.folder or Path()).resolve() / name
            root = self._document(video.path, videos[video], path.parent)
            indent(root)
            documents[name] = DECLARATION + tostring(root).decode("ascii")
        return documents

    def _document(self, video: Path, tracks: Tracks, folder: Path) -> Element:
        """Return the root of a file in `folder`. The schema fixes the order of its parts."""
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        root = Element(
            "ANNOTATION_DOCUMENT", SCHEMA, AUTHOR=DESCRIPTION, DATE=now, FORMAT="3.0", VERSION="3.0"
        )
        header = SubElement(root, "HEADER", TIME_UNITS="milliseconds")
        _add_media(header, video, folder)
        n_annotations = sum(map(len, tracks.values()))
        SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(n_annotations)

        entry_ids = {label: f"cveid{number}" for number, label in enumerate(self.classes)}
        _add_tiers(root, tracks, entry_ids)
        SubElement(
            root,
            "LINGUISTIC_TYPE",
            LINGUISTIC_TYPE_ID=TIER_TYPE,
            TIME_ALIGNABLE="true",
            CONTROLLED_VOCABULARY_REF=VOCABULARY,
        )
        SubElement(root, "LANGUAGE", LANG_ID=LANGUAGE)
        vocabulary = SubElement(root, "CONTROLLED_VOCABULARY", CV_ID=VOCABULARY)
        for label, entry_id in entry_ids.items():
            entry = SubElement(vocabulary, "CV_ENTRY_ML", CVE_ID=entry_id)
            SubElement(entry, "CVE_VALUE", LANG_REF=LANGUAGE).text = label
        return root


def _add_media(header: Element, video: Path, folder: Path) -> None:
    """Link the video. ELAN takes what follows `file://` as it is, so nothing is percent-encoded."""
    relative = os.path.relpath(video, folder)
    mime_type, _ = mimetypes.guess_type(video)
    SubElement(
        header,
        "MEDIA_DESCRIPTOR",
        MEDIA_URL=f"file://{video}",
        RELATIVE_MEDIA_URL=relative if relative.startswith("../") else f"./{relative}",
        MIME_TYPE=mime_type if mime_type and mime_type.startswith("video/") else "video/*",
    )


def _add_tiers(root: Element, tracks: Tracks, entry_ids: dict[str, str]) -> None:
    """Add the time slots, and then the tiers whose annotations refer to them."""
    # Neighbours share no slot, or else moving the end of one would move the start of the next.
    edges = sorted(
        (time, side, person, bout)
        for person, bouts in tracks.items()
        for bout in bouts
        for side, time in (("start", bout.start), ("end", bout.end))
    )
    time_order = SubElement(root, "TIME_ORDER")
    slot_ids = {}
    for number, (time, side, person, bout) in enumerate(edges, start=1):
        slot_ids[person, bout, side] = f"ts{number}"
        milliseconds = str(round(time * 1000))
        SubElement(time_order, "TIME_SLOT", TIME_SLOT_ID=f"ts{number}", TIME_VALUE=milliseconds)

    numbers = count(1)
    for person, bouts in tracks.items():
        tier = SubElement(root, "TIER", TIER_ID=track_name(person), LINGUISTIC_TYPE_REF=TIER_TYPE)
        for bout in bouts:
            annotation = SubElement(
                SubElement(tier, "ANNOTATION"),
                "ALIGNABLE_ANNOTATION",
                ANNOTATION_ID=f"a{next(numbers)}",
                TIME_SLOT_REF1=slot_ids[person, bout, "start"],
                TIME_SLOT_REF2=slot_ids[person, bout, "end"],
                CVE_REF=entry_ids[bout.label],
            )
            SubElement(annotation, "ANNOTATION_VALUE").text = bout.label
