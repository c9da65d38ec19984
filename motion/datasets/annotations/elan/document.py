"""Read an ELAN document, which is XML in the ELAN Annotation Format (EAF)."""

from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from motion.core.errors import InputError
from motion.datasets.annotations.intervals import Interval
from motion.datasets.annotations.videos import VideoFinder, is_audio

DOCUMENT_SUFFIXES = (".eaf",)

Span = tuple[float, float]  # a start and an end, in milliseconds


def read_document(file: Path, finder: VideoFinder, notes: list[str]) -> Iterator[Interval]:
    """Yield the annotations of all tiers, in the time of the document's first video."""
    document = _parse(file)
    tiers = document.findall("TIER")
    if document.find("TIER/ANNOTATION") is None:
        return
    try:
        addresses, origin = _read_media(file, document, notes)
        spans = _find_spans(document)
    except (KeyError, ValueError, CycleError) as error:
        raise InputError(f"{file} is damaged: {error} is missing or wrong") from None
    video = finder.find(file, addresses)
    for tier in tiers:
        name = tier.get("TIER_ID", "")
        for annotation in tier.iterfind("ANNOTATION/*"):
            annotation_id = annotation.get("ANNOTATION_ID", "")
            position = f"tier {name!r}, annotation {annotation_id}"
            if annotation_id not in spans:
                raise InputError(f"{file}, {position} has no times. Align it in ELAN.")
            start, end = spans[annotation_id]
            yield Interval(
                file=file,
                position=position,
                video=video,
                start=(start + origin) / 1000,
                end=(end + origin) / 1000,
                label=annotation.findtext("ANNOTATION_VALUE", ""),
                track=name,
                person=tier.get("PARTICIPANT", "").strip(),
                attributes={"tier": name},
            )


def url_paths(url: str) -> list[str]:
    """Return the paths that a media URL may mean. ELAN leaves a space as it is, and others not."""
    path = url.removeprefix("file://").removeprefix("file:")
    return list(dict.fromkeys([path, unquote(path)])) if path else []


def _parse(file: Path) -> Element:
    """Entities can only be declared in a DOCTYPE, which ELAN never writes, so none is let in."""

    def refuse_doctype(*declaration: object) -> None:
        raise InputError(f"{file} has a DOCTYPE, which is not read. Remove it, or save it in ELAN.")

    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(file.read_bytes(), True)
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two for an encoding
        raise InputError(f"{file} is not valid XML: {error}") from None
    document = builder.close()
    if document.tag != "ANNOTATION_DOCUMENT":
        raise InputError(f"{file} is XML, but not an ELAN document")
    return document


def _read_media(file: Path, document: Element, notes: list[str]) -> tuple[list[str], float]:
    """Return the addresses of the first video, and its milliseconds at the document's time 0.

    A document of sound alone goes with the video that has its sound's name, or its own.
    """
    for header in document.iterfind("HEADER"):
        if header.get("TIME_UNITS", "milliseconds") != "milliseconds":
            raise InputError(f"{file} does not count in milliseconds. Save it in ELAN.")
    media = document.findall("HEADER/MEDIA_DESCRIPTOR")
    videos = [medium for medium in media if not _is_sound(medium)]
    if len(videos) > 1:
        notes.append(f"{file} has several cameras, and only the first is read")
    if not media:
        return [file.stem], 0
    medium = (videos or media)[0]
    addresses = url_paths(medium.get("RELATIVE_MEDIA_URL", ""))
    addresses += url_paths(medium.get("MEDIA_URL", ""))
    if not (videos and addresses):
        addresses.append(file.stem)
    return addresses, int(medium.get("TIME_ORIGIN") or 0)


def _is_sound(medium: Element) -> bool:
    return medium.get("MIME_TYPE", "").startswith("audio") or is_audio(medium.get("MEDIA_URL", ""))


def _find_spans(document: Element) -> dict[str, Span]:
    """Return the times of each annotation that has any, by its id."""
    times: dict[str, float] = {
        slot.attrib["TIME_SLOT_ID"]: int(slot.attrib["TIME_VALUE"])
        for slot in document.iterfind("TIME_ORDER/TIME_SLOT")
        if "TIME_VALUE" in slot.attrib
    }
    tiers = {tier.attrib["TIER_ID"]: tier for tier in document.iterfind("TIER")}
    parents = {name: {tier.get("PARENT_REF", "")} & tiers.keys() for name, tier in tiers.items()}
    spans: dict[str, Span] = {}
    for name in TopologicalSorter(parents).static_order():
        slots = {
            found.attrib["ANNOTATION_ID"]: (
                found.attrib["TIME_SLOT_REF1"],
                found.attrib["TIME_SLOT_REF2"],
            )
            for found in tiers[name].iterfind("ANNOTATION/ALIGNABLE_ANNOTATION")
        }
        _space_unaligned(dict(slots.values()), times)
        for annotation_id, (first, last) in slots.items():
            if first in times and last in times:
                spans[annotation_id] = times[first], times[last]
        spans |= _share_parents(tiers[name], spans)
    return spans


def _space_unaligned(following: dict[str, str], times: dict[str, float]) -> None:
    """Put slots that have no time at even steps between their neighbours, as ELAN shows them.

    Args:
        following: The slot at which each annotation of a tier ends, by that at which it starts.
        times: The milliseconds of slots. It gains those that are worked out.
    """
    for first in following.keys() & times.keys():
        unaligned: list[str] = []
        slot = following[first]
        while slot not in times and slot in following and len(unaligned) < len(following):
            unaligned.append(slot)
            slot = following[slot]
        if slot not in times:
            continue
        step = (times[slot] - times[first]) / (len(unaligned) + 1)
        for number, between in enumerate(unaligned, 1):
            times[between] = round(times[first] + number * step)


def _share_parents(tier: Element, spans: dict[str, Span]) -> dict[str, Span]:
    """Return the times of a tier's reference annotations. Siblings share their parent's evenly."""
    children = defaultdict[str, list[Element]](list)
    for annotation in tier.iterfind("ANNOTATION/REF_ANNOTATION"):
        children[annotation.attrib["ANNOTATION_REF"]].append(annotation)
    shares: dict[str, Span] = {}
    for parent in children.keys() & spans.keys():
        start, end = spans[parent]
        step = (end - start) / len(children[parent])
        for index, child in enumerate(_in_order(children[parent])):
            shares[child] = round(start + index * step), round(start + (index + 1) * step)
    return shares


def _in_order(siblings: list[Element]) -> list[str]:
    """Return the ids of annotations, each of which but the first names the one before it."""
    previous = {
        sibling.attrib["ANNOTATION_ID"]: [sibling.get("PREVIOUS_ANNOTATION", "")]
        for sibling in siblings
    }
    return [name for name in TopologicalSorter(previous).static_order() if name in previous]
