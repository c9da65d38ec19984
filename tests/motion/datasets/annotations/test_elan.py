"""ELAN's documents and exports read to the intervals that they hold."""

from itertools import combinations

import pytest

from motion import InputError
from tests.motion.datasets.annotations.tools import (
    aligned,
    attributes,
    document,
    eaf,
    medium,
    notes,
    spans,
)
from tests.motion.datasets.helpers import touch, write

POSTURE = {"posture": [(1500, 4000, "walk"), (61000, 62250, "sit")]}
SPANS = [("a", 1.5, 4, "walk"), ("a", 61, 62.25, "sit")]
# The begin, the end and the duration of those two annotations, in each form.
FORMS = [
    ["00:00:01.500 00:00:04.000 00:00:02.500", "00:01:01.000 00:01:02.250 00:00:01.250"],
    ["1.5 4.0 2.5", "61.0 62.25 1.25"],
    ["1500 4000 2500", "61000 62250 1250"],
    ["00:00:01:12 00:00:04:00 00:00:02:12", "00:01:01:00 00:01:02:06 00:00:01:06"],
]


@pytest.fixture
def lab(tmp_path):
    return touch(tmp_path, "a.mp4", "b c.mp4")


def saved(lab, text, name="a.eaf"):
    return write(lab, {name: text}) / name


def referring(name, parent, value, previous=""):
    return (
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="{parent}" '
        f'PREVIOUS_ANNOTATION="{previous}"><ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>'
        "</REF_ANNOTATION></ANNOTATION>"
    )


def test_tiers_and_participants_are_attributes(lab):
    source = saved(lab, eaf(POSTURE, medium("file:///C:/ward/a.mp4"), {"posture": "Ann"}), "x.eaf")
    assert spans(source) == SPANS
    assert attributes(source) == 2 * [{"tier": "posture", "participant": "Ann"}]


@pytest.mark.parametrize(
    ("media", "video"),
    [
        (medium("file:///gone/a.mp4", RELATIVE_MEDIA_URL="./b c.mp4"), "b c"),
        (medium("file:///gone/b%20c.mp4"), "b c"),
        (medium("file:///a.wav", "audio/x-wav") + medium("file:///b c.mpg"), "b c"),
        (medium("file:///b c.wav", "audio/x-wav", RELATIVE_MEDIA_URL="./b c.wav"), "b c"),
        (medium("file:///talk.wav", "audio/x-wav"), "a"),
        ("", "a"),
    ],
)
def test_the_video_is_the_first_one_or_else_has_the_name_of_the_sound_or_the_file(
    lab, media, video
):
    touch(lab, "b c.wav")
    assert spans(saved(lab, eaf(POSTURE, media)))[0] == (video, 1.5, 4, "walk")


def test_the_videos_own_time_origin_is_added(lab):
    sound = medium("file:///a.wav", "audio/x-wav", TIME_ORIGIN=9000)
    source = saved(lab, eaf(POSTURE, sound + medium("file:///a.mp4", TIME_ORIGIN=250)))
    assert spans(source) == [("a", 1.75, 4.25, "walk"), ("a", 61.25, 62.5, "sit")]


def test_dependent_tiers_share_out_their_parents_time(lab):
    kinds = referring("k1", "s2", "quick") + referring("k2", "s3", "slow")
    phases = referring("p2", "w", "land", previous="p1") + referring("p1", "w", "lift")
    steps = aligned("s1", 0, 1, "one") + aligned("s2", 1, 2, "two") + aligned("s3", 2, 3, "three")
    tiers = (
        f'<TIER TIER_ID="kind" PARENT_REF="steps">{kinds}</TIER>'
        f'<TIER TIER_ID="phase" PARENT_REF="whole">{phases}</TIER>'
        f'<TIER TIER_ID="steps" PARENT_REF="whole">{steps}</TIER>'
        f'<TIER TIER_ID="whole">{aligned("w", 0, 3, "walk")}</TIER>'
    )
    source = saved(lab, document([1000, None, None, 7000], tiers))
    assert spans(source, tier="kind") == [("a", 3, 5, "quick"), ("a", 5, 7, "slow")]
    assert spans(source, tier="phase") == [("a", 1, 4, "lift"), ("a", 4, 7, "land")]


def test_an_annotation_with_no_value_is_left_out(lab):
    source = saved(lab, eaf({"posture": [(0, 1000, " "), (1000, 2000, " lie\ndown ")]}))
    assert spans(source) == [("a", 1, 2, "lie down")]
    assert "1 annotation(s) have no value" in notes(source)


def test_tiers_are_the_classes_where_no_annotation_has_a_value(lab):
    source = saved(lab, eaf({"walk": [(0, 1000, "")], "sit": [(1000, 2000, "")]}))
    assert spans(source) == [("a", 0, 1, "walk"), ("a", 1, 2, "sit")]


@pytest.mark.parametrize("entity", ['"walk"', 'SYSTEM "label.txt"'])
def test_no_entity_is_expanded(lab, entity):
    write(lab, {"label.txt": "walk"})
    text = eaf(POSTURE).replace("walk", "&label;")
    with pytest.raises(InputError, match="has a DOCTYPE"):
        spans(saved(lab, text.replace("?>", f"?><!DOCTYPE x [<!ENTITY label {entity}>]>")))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</TIER>", "", "is not valid XML: mismatched tag: line 1"),
        ("ANNOTATION_DOCUMENT", "html", "not an ELAN document"),
        (' TIME_VALUE="4000"', "", "tier 'posture', annotation a0 has no times"),
        ('"4000"', '"1000"', "annotation a0: the end, 1, is before the start, 1.5"),
        ('"4000"', '"soon"', "is damaged.*soon"),
        ("<HEADER>", '<HEADER TIME_UNITS="PAL-frames">', "does not count in milliseconds"),
    ],
)
def test_a_damaged_document_is_refused(lab, old, new, message):
    with pytest.raises(InputError, match=message):
        spans(saved(lab, eaf(POSTURE).replace(old, new)))


@pytest.mark.parametrize("names", [[], ["posture"], ["posture", ""], ["posture", "1"]])
@pytest.mark.parametrize("n_roles", [2, 3])
def test_every_choice_of_time_columns_reads_alike_though_values_are_numbers(lab, names, n_roles):
    choices = [forms for n in (1, 2, 3, 4) for forms in combinations(FORMS, n)]
    choices.remove((FORMS[3],))
    for forms in choices:
        lines = []
        for row, value in enumerate(["70000", "80000"]):
            times = [form[row].split()[role] for role in range(n_roles) for form in forms]
            lines.append("\t".join([*names, *times, value]))
        found = spans(saved(lab, "\n".join(lines), "a.txt"))
        assert found == [("a", 1.5, 4, "70000"), ("a", 61, 62.25, "80000")], lines


@pytest.mark.parametrize(
    "header",
    [
        "Begin Time - hh:mm:ss.ms\tBegin Time - msec\tEnd Time - hh:mm:ss.ms\tEnd Time - msec",
        "Anfangszeit - hh:mm:ss.ms\tAnfangszeit - msec\tEndzeit - hh:mm:ss.ms\tEndzeit - msec",
    ],
)
def test_an_export_with_a_header_has_a_column_for_each_tier(lab, header):
    text = (
        '"#file:///C:/ward/a.mp4 -- offset: 0, duration: 00:02:00.000 / 120.000 / 120000"\n\n'
        f"{header}\tposture\tgaze\n"
        "00:00:01.500\t1500\t00:00:04.000\t4000\twalk\tup\n"
        "00:00:05.000\t5000\t00:00:06.000\t6000\t\tdown\n"
        "00:01:01.000\t61000\t00:01:02.250\t62250\tsit\t\n"
    )
    source = saved(lab, text, "export.txt")
    assert spans(source, tier="posture") == SPANS
    assert spans(source, tier="gaze") == [("a", 1.5, 4, "up"), ("a", 5, 6, "down")]


def test_a_header_may_give_durations_for_ends(lab):
    text = '"Begin Time - ss.msec","Duration - ss.msec","posture"\n1.5,2.5,"walk"\n61,1.25,"sit"'
    assert spans(saved(lab, text, "a.csv")) == SPANS


def test_an_export_of_several_documents_goes_with_the_video_of_each(lab):
    text = "posture\t\t1.5\t4.0\twalk\ta.eaf\tC:/ward/a.eaf\nposture\t\t2.0\t3.0\tsit\tb c.eaf\n"
    assert spans(saved(lab, text, "all.txt")) == [("a", 1.5, 4, "walk"), ("b c", 2, 3, "sit")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_export_may_have_been_saved_with_a_title(lab, encoding):
    text = "Ward 3\nExported by:\tAnn\n\nposture\t1.5\t4.0\twalk\nposture\t61.0\t62.25\tsit\n"
    (lab / "a.txt").write_text(text, encoding=encoding)
    assert spans(lab / "a.txt") == SPANS


def test_a_quotation_mark_between_tabs_swallows_no_row(lab):
    text = 'talk\t1.0\t2.0\t"hello\ntalk\t3.0\t4.0\tbye"\n'
    assert spans(saved(lab, text, "a.txt")) == [("a", 1, 2, '"hello'), ("a", 3, 4, 'bye"')]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t\t00:00:01:12\t00:00:04:00\twalk", "timecodes.*Export again"),
        (
            "t\t1.0\t2.0\twalk\nt\t3.0\tlater\tsit\nt\t5.0\t6.0\tsit",
            "line 2: the end time is 'later'",
        ),
        ('"#file:///a.mp4 -- offset: 500"\n\nt\t1.0\t2.0\twalk', r"offset.*Name the \.eaf"),
        ("t\t?\t2.0\twalk\nt\t3.0\t4.0\tsit\nt\t5.0\t6.0\tsit", "line 1: the begin time is"),
        ("t\t1\t5\twalk\nt\t7\t12\tsit", "whole numbers"),
    ],
)
def test_an_export_whose_times_are_in_doubt_is_refused(lab, text, message):
    with pytest.raises(InputError, match=message):
        spans(saved(lab, text, "a.txt"))


def test_an_export_with_no_video_of_its_name_says_what_to_do(lab):
    source = saved(lab, "posture\t1.0\t2.0\twalk", "monday.eaf.txt")
    assert "not found: monday.* (for monday.eaf.txt). Put them there under" in notes(source)


def test_a_document_counts_and_its_outdated_exports_do_not(lab):
    old = "posture\t1.0\t2.0\twalk"
    write(lab, {"x.eaf": eaf(POSTURE, medium("file:///a.mp4")), "b c.txt": old})
    write(lab, dict.fromkeys(["x.txt", "x.eaf.tsv", "exports/a.txt", "everything.txt"], old))
    assert spans(lab) == [*SPANS, ("b c", 1, 2, "walk")]
    assert "4 export(s) are taken for copies" in notes(lab)
