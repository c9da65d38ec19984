"""An export attacks what it is about to write, and stops if that names people."""

from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from motion.audit.designs.roles import encode
from motion.core.clips import Clip
from motion.sharing import attack, folds, plan
from motion.sharing.streams import StreamCopy
from motion.store.format.paths import SECRET, SOURCES
from motion.store.format.shards import compress
from motion.store.reading.metadata import read_datasheet
from motion.store.records.sources import SourceRegistry
from tests.exports import RAW, chunks_in, store_of, takes
from tests.stores import run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


def lab_of(clips):
    """Its secret is fixed, so that each run draws the same."""
    lab = store_of(Path("lab"), clips)
    (lab / SECRET).write_bytes(bytes(32))
    return lab


def with_column(clips, column):
    return [clip._replace(attributes={column: clip.attributes["person"]}) for clip in clips]


def segments_of(videos, count):
    return [
        clip._replace(id=f"{clip.id}@{9 * n}-{9 * n + 1}", start=9 * n, end=9 * n + 1)
        for clip in videos
        for n in range(count)
    ]


def first_line(store):
    return read_datasheet(store).splitlines()[0]


def test_an_export_that_names_people_stops_with_the_figure_and_the_choices():
    with pytest.raises(SystemExit) as stop:
        run("export", lab_of(takes(4)), "new/out", "--key", "key.csv")
    for words in ("100% of clips", "chance is 33%", "--strength", "model alone", "--accept-leak"):
        assert words in str(stop.value)
    assert [path.name for path in Path().iterdir()] == ["lab"]


def test_a_dry_run_attacks_the_very_bytes_that_accepted_leakage_then_writes(monkeypatch, capsys):
    def read(copy, clip_id, real_read=StreamCopy.read):
        stored = real_read(copy, clip_id)
        seen.add(compress(stored))
        return stored

    seen = set()
    with monkeypatch.context() as patch:
        patch.setattr(StreamCopy, "read", read)
        run("export", store_of(Path("lab"), takes()), "out", "--dry-run")
    printed = capsys.readouterr()
    assert "the export would stop" in printed.err
    run("export", "lab", "out", "--accept-leakage")
    assert chunks_in("out") == seen
    assert first_line("out") == printed.out.splitlines()[0]
    assert first_line("out").startswith("People can be named")


@pytest.mark.parametrize(
    ("column", "options"),
    [
        ("subject_id", "--keep subject_id"),
        ("badge", "--pseudonymise badge"),
        ("badge", "--person Badge"),
        ("person", "--as-is --drop person"),
        ("person", "--as-is --replace-ids"),
    ],
)
def test_it_stops_however_the_store_says_who_is_in_a_clip(column, options):
    with pytest.raises(SystemExit, match=f"got the '{column}' right"):
        run("export", lab_of(with_column(takes(), column)), "out", *options.split())


def test_people_with_one_long_recording_each_are_attacked_by_its_segments():
    with pytest.raises(SystemExit, match="got the 'person' right"):
        run("export", lab_of(segments_of(takes(1), 6)), "out")


def test_each_column_that_names_people_is_attacked():
    clips = [*takes(7)[-1:], *with_column(takes(), "subject")]
    with pytest.raises(SystemExit, match="got the 'subject' right"):
        run("export", lab_of(clips), "out")


def test_a_studys_group_is_attacked_whatever_its_heading():
    lab = lab_of(with_column(takes(), "badge"))
    (lab / SOURCES).write_text(SourceRegistry(groups=["badge"]).model_dump_json())
    with pytest.raises(SystemExit, match="got the 'badge' right"):
        run("export", lab, "out")


def test_as_is_hides_nobody_so_it_only_reports():
    run("export", lab_of(takes()), "out", "--as-is")
    assert first_line("out").startswith("People can be named")


def test_motion_that_tells_nothing_of_people_leaves_and_untestable_clips_are_counted():
    clips = [
        clip._replace(attributes={"person": f"p{number // 2 % 3}"})
        for number, clip in enumerate(takes())
    ]
    once = takes(7)[-1]._replace(attributes={"person": "once"})
    run("export", lab_of([*clips, once]), "out")
    assert first_line("out").startswith("Partly tested: 1 clip could not be tested")


@pytest.mark.parametrize(
    ("clips", "reason"),
    [
        (with_column(takes(), "room"), "no column of the store says who"),
        (takes()[:6], "fewer than two people"),
        (takes(1), "in more than one video"),
        (takes(2), "too few videos"),
    ],
)
def test_where_it_cannot_test_the_first_line_says_so(clips, reason):
    run("export", lab_of(clips), "out")
    assert first_line("out").startswith("Not tested")
    assert reason in first_line("out")


def test_what_the_segments_of_a_video_share_is_not_taken_for_a_person(monkeypatch):
    """Each video has a look of its own, and no person has. One such store in 100 may stop."""
    clips = segments_of(takes(), 3)
    copy = SimpleNamespace(stream=RAW, reader=SimpleNamespace(rows={clip.id for clip in clips}))
    _, codes = encode([clip.video for clip in clips])
    video_numbers = {clip.id: code for clip, code in zip(clips, codes, strict=True)}
    rng = np.random.default_rng(0)

    def vectors(_, ids):
        videos = [video_numbers[clip_id] for clip_id in ids]
        return rng.normal(size=(18, 99))[videos] + 0.1 * rng.normal(size=(len(videos), 99))

    monkeypatch.setattr(attack, "_fisher_vectors", vectors)
    results = [attack.attack_export([copy], clips, "person") for _ in range(10)]
    assert not any(result.names_people for result in results)
    assert np.mean([result.accuracy for result in results]) < 0.45


def test_a_result_that_luck_would_seldom_give_stops_nothing_but_is_no_good_news(monkeypatch):
    doubtful = attack.AttackResult(
        "person", n_people=3, n_clips=18, n_untestable=0, accuracy=0.6, p_value=0.03
    )
    monkeypatch.setattr(plan, "attack_export", lambda *_: doubtful)
    run("export", lab_of(takes(1)), "out")
    assert first_line("out").startswith("A leak is possible")


def test_a_large_store_is_attacked_on_many_clips_of_some_people():
    clips = [Clip(str(n), "walk", (), {"person": f"p{n % 400}"}) for n in range(12_000)]
    table = folds.assign_roles(clips, "person")
    assert list(Counter(table.values).values()) == [20] * 50
