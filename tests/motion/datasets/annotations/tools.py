"""Write files as the annotation tools do, and read them back as intervals."""

from xml.sax.saxutils import escape

from motion.datasets.read import read_path
from tests.footage import sliding, write_video

ETHOGRAM = {"walk": "State event", "sit": "State event with coding map", "fall": "Point event"}


def spans(source, **keys):
    """Return each clip's video, start, end and label. Every clip must have its video."""
    table = read_path(source, **keys)
    assert table.missing() == []
    return sorted((clip.video, clip.start, clip.end, clip.label) for clip in table.clips)


def attributes(source, **keys):
    return [clip.attributes for clip in read_path(source, **keys).clips]


def notes(source, **keys):
    return ". ".join(read_path(source, **keys).notes)


def film(path, seconds, fps=10, seed=0):
    """Write a small video of this length."""
    still = sliding(8, 32, 32, seed=seed)
    return write_video(path, still[[n % 8 for n in range(round(seconds * fps))]], fps=fps)


def observation(media, *events, **keys):
    """`media` has each video's length. An event is its time, subject, behaviour and modifiers."""
    return {
        "type": "MEDIA",
        "file": {"1": list(media), "2": []},
        "time offset": 0.0,
        "media_info": {"length": media, "offset": {"1": 0.0}},
        "events": [[*event, "", "", 0][:6] for event in events],
    } | keys


def walk(video, start=1, end=2, subject=""):
    """Return an observation of one walk."""
    return observation({video: 60}, (start, subject, "walk"), (end, subject, "walk"))


def project(**observations):
    ethogram = {code: {"code": code, "type": kind} for code, kind in ETHOGRAM.items()}
    return {"behaviors_conf": ethogram, "observations": observations}


def medium(url, kind="video/mp4", **keys):
    others = "".join(f' {key}="{value}"' for key, value in keys.items())
    return f'<MEDIA_DESCRIPTOR MEDIA_URL="{url}" MIME_TYPE="{kind}"{others}/>'


def eaf(tiers, media="", participants=None):
    """`tiers` has the annotations of each, as their two milliseconds and their value."""
    slots = []
    body = ""
    for name, annotations in tiers.items():
        body += f'<TIER TIER_ID="{name}" PARTICIPANT="{(participants or {}).get(name, "")}">'
        for start, end, value in annotations:
            body += aligned(f"a{len(slots)}", len(slots), len(slots) + 1, value)
            slots += [start, end]
        body += "</TIER>"
    return document(slots, body, media)


def aligned(name, first, last, value):
    return (
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}" TIME_SLOT_REF1="ts{first}" '
        f'TIME_SLOT_REF2="ts{last}"><ANNOTATION_VALUE>{escape(value)}</ANNOTATION_VALUE>'
        "</ALIGNABLE_ANNOTATION></ANNOTATION>"
    )


def document(slots, tiers, media=""):
    """A slot that is None is unaligned."""
    order = ""
    for number, time in enumerate(slots):
        value = "" if time is None else f' TIME_VALUE="{time}"'
        order += f'<TIME_SLOT TIME_SLOT_ID="ts{number}"{value}/>'
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><ANNOTATION_DOCUMENT><HEADER>{media}</HEADER>'
        f"<TIME_ORDER>{order}</TIME_ORDER>{tiers}</ANNOTATION_DOCUMENT>"
    )


def frames(first, last, *labels, control="action"):
    value = {"ranges": [{"start": first, "end": last}], "timelinelabels": labels}
    return {"from_name": control, "to_name": "video", "type": "timelinelabels", "value": value}


def seconds(start, end, *labels, control="action"):
    value = {"start": start, "end": end, "labels": labels}
    return {"from_name": control, "to_name": "audio", "type": "labels", "value": value}


def task(video, *regions, **data):
    return {"id": 1, "data": {"video": video, **data}, "annotations": [{"result": regions}]}
