"""What an export gives away, and what it does not."""

import os
import stat
from pathlib import Path

import numpy as np
import pytest
import yaml

import motion
from motion.core.clips import Clip, segment_id
from motion.datasets.formats.store import stored_table
from motion.store.format.paths import DATASHEET, SECRET
from motion.store.reading.metadata import read_contents, read_datasheet, read_side_table
from motion.store.reading.stream import StreamReader
from motion.store.records.erased import FootageSet
from motion.store.writing.sealing import seal
from motion.store.writing.secret import store_secret
from motion.streams.recipe import private_recipe_for
from tests.exports import PEOPLE, RAW, add_stream, add_table, chunks_in, files_in, store_of, takes
from tests.footage import FLOW, SMALL
from tests.projects import rows_of
from tests.stores import extract, files_of, run

CLIPS = takes(1)
PRIVATE = private_recipe_for(RAW).streams()["flow"]
OTHER = RAW.model_copy(update={"frames": 6, "fit": "crop"})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def lab(tmp_path):
    return store_of(tmp_path / "lab", CLIPS)


def exported(source, *options):
    target = Path(f"out{len(list(Path().glob('out*')))}")
    run("export", source, target, *options)
    return target


def original_ids(key):
    return {row["id"]: row["original_id"] for row in rows_of(key)}


def stream_of(store):
    (stream,) = read_contents(store).streams.values()
    return stream


def test_a_plain_export_has_protected_flow_labels_and_splits_and_nothing_of_the_originals(tmp_path):
    spans = [(417.25, 418.75), (421.25, 423.75)]
    segments = [
        CLIPS[0]._replace(id=segment_id("ward9/night", *span), start=span[0], end=span[1])
        for span in spans
    ]
    lost = Clip("ward9/lost", "fall", ("test",), {"person": "dmitri"})
    lab = tmp_path / "lab"
    add_stream(lab, [*CLIPS, *segments])
    seal(lab, RAW, [*CLIPS, *segments, lost])
    add_table(lab, [*CLIPS, *segments, lost], "dementia", ["walk", "sit", "fall", "seizure"])

    out = exported(lab, "--key", "key.csv")
    run("verify", out)
    everything = b"".join(bytes(path) + data for path, data in files_in(out).items())
    words = [*PEOPLE, "dmitri", "ward9", "2024-", "illness", "print0", "dementia", "not found"]
    words += ["fall", "seizure", *(str(time) for span in spans for time in span)]
    assert [word for word in words if word.encode() in everything] == []
    assert stream_of(out) == PRIVATE
    old = original_ids(tmp_path / "key.csv")
    clips = {old[clip.id]: clip for clip in stored_table(str(out), "clips").clips}
    assert len(clips) == 5
    for clip in clips.values():
        assert clip.label == "sit"
        assert clip.splits == ("train",)
        assert clip.attributes == {}
    first, second = (clips[segment.id] for segment in segments)
    assert first.video == second.video
    assert first.start == second.start
    assert first.end == second.end
    assert len({clip.video for clip in clips.values()}) == 4


def test_the_order_of_rows_and_of_a_videos_segments_says_nothing(tmp_path):
    clips = [CLIPS[0]._replace(id=f"a@{n}-{n + 1}", start=n, end=n + 1) for n in range(10, 24)]
    out = exported(store_of(tmp_path / "lab", clips), "--key", "key.csv")
    rows = StreamReader(out, PRIVATE).rows
    new = [row["id"] for row in rows_of(tmp_path / "key.csv")]
    row_numbers = [rows[clip_id] for clip_id in new]
    segment_numbers = [int(clip_id.split("@")[1]) for clip_id in new]
    assert row_numbers != sorted(row_numbers)
    assert segment_numbers != sorted(segment_numbers)


def test_a_column_leaves_only_where_it_is_named(lab):
    out = exported(lab, "--keep", "Diagnosis", "--pseudonymise", "person")
    rows = [clip.attributes for clip in motion.open_store(out).clips()]
    assert {row["diagnosis"] for row in rows} == {"illness0", "illness1", "illness2"}
    assert len({row["person"] for row in rows} - set(PEOPLE)) == 3


def test_views_lose_their_names_and_the_largest_is_the_one_that_a_study_reads(lab):
    add_table(lab, CLIPS[:2], "annabel-and-boris")
    add_table(lab, CLIPS, "again")
    out = exported(lab)
    sizes = {view: len(read_side_table(out, view).clips) for view in read_contents(out).tables}
    assert sizes == {"clips": 3, "view2": 2}


def test_as_is_changes_nothing_and_says_that_it_is_not_anonymous(lab, capsys):
    out = exported(lab, "--as-is")
    assert chunks_in(out) == chunks_in(lab)
    assert stored_table(str(out), "clips").clips == stored_table(str(lab), "clips").clips
    assert StreamReader(out, RAW).fingerprint(CLIPS[0].id) == CLIPS[0].fingerprint
    warnings = capsys.readouterr().err
    assert "not anonymous" in warnings
    assert "may name people: the ids, diagnosis, person." in warnings
    assert "Unprotected flow" in read_datasheet(out)


@pytest.mark.parametrize(
    "options",
    [
        "--protect --replace-ids --drop person",
        "--flow-only --strength 1 --label sit --view clips",
    ],
)
def test_the_released_options_give_no_more_than_a_plain_export(lab, options):
    out = exported(lab, *options.split())
    assert chunks_in(out) == chunks_in(exported(lab))
    assert not any(clip.attributes or "/" in clip.id for clip in motion.open_store(out).clips())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--as-is --protect", "--protect changes it"),
        ("--as-is --strength 2", "--strength changes it"),
        ("--as-is --keep person", "keeps every column"),
        ("--as-is --key key.csv", "--key goes with"),
        ("--keep person --drop Person", "both name person"),
        ("--keep person --pseudonymise person", "both name person"),
        ("--drop person --pseudonymise person", "both name person"),
        ("--key out/key.csv", "must lie outside"),
        ("--strength 4", "less than or equal to 3"),
    ],
)
def test_options_that_cannot_hold_are_refused(lab, options, message):
    with pytest.raises(SystemExit, match=message):
        run("export", lab, "out", *options.split())
    assert not Path("out").exists()


def test_a_dry_run_prints_the_datasheet_and_leaves_no_export_no_key_and_the_store_alone(
    lab, tmp_path, capsys
):
    before = files_in(lab)
    run("export", lab, "out", "--key", "key.csv", "--dry-run")
    printed = capsys.readouterr().out
    assert list(tmp_path.iterdir()) == [lab]
    assert files_in(lab) == before
    assert printed == (exported(lab) / DATASHEET).read_text()
    for words in ("3 clips", "Protected flow at strength 1", "columns: 'diagnosis', 'person'"):
        assert words in printed


def test_a_strangers_datasheet_cannot_steer_the_terminal(lab):
    assert read_datasheet(lab) == ""
    (lab / DATASHEET).write_bytes(b"Not\x1b[2K\r tested\n")
    assert read_datasheet(lab) == "Not[2K tested\n"


def test_of_several_flows_the_one_with_most_clips_and_the_whole_picture_is_protected(lab):
    add_stream(lab, CLIPS, OTHER)
    add_stream(
        lab, CLIPS, private_recipe_for(RAW).at_strength(0.5).streams()["flow"], store_secret(lab)
    )
    assert stream_of(exported(lab)) == PRIVATE
    add_stream(lab, takes(2), OTHER)
    add_table(lab, takes(2))
    assert stream_of(exported(lab)).source == OTHER


def test_a_store_of_protected_flow_alone_gives_its_one_version(tmp_path):
    strong = private_recipe_for(RAW).at_strength(2).streams()["flow"]
    lab = store_of(tmp_path / "lab", CLIPS, strong, b"secret")
    assert chunks_in(exported(exported(lab))) == chunks_in(lab)


def test_rows_that_no_secret_keyed_are_made_again_or_else_held_back(tmp_path):
    lab = store_of(tmp_path / "lab", CLIPS, PRIVATE)
    with pytest.raises(SystemExit, match=r"3 clip\(s\) were protected without a secret"):
        exported(lab)
    out = exported(lab, "--accept-leakage")
    assert "3 clips had no secret" in read_datasheet(out)
    with pytest.raises(SystemExit, match="without a secret"):
        exported(out)
    add_stream(lab, CLIPS)
    assert chunks_in(exported(lab)).isdisjoint(chunks_in(out))


@pytest.mark.parametrize("options", [[], ["--as-is"], ["--recipe", "other.yaml"]])
def test_footage_that_may_have_been_replaced_never_leaves(lab, options):
    Path("other.yaml").write_text("{flow: {frames: 6, size: 32}, fit: crop, mhi: null}")
    add_stream(lab, [CLIPS[0]._replace(fingerprint="masked"), *CLIPS[1:]], OTHER)
    with pytest.raises(SystemExit, match=f"{CLIPS[0].id}: .* Extracting again settles it"):
        exported(lab, *options)


def test_a_clip_whose_erasure_was_cut_short_never_leaves(lab):
    FootageSet([(CLIPS[0].id, CLIPS[0].fingerprint)]).save(lab)
    with pytest.raises(SystemExit, match="erasure was cut short"):
        exported(lab)


def test_only_what_a_table_lists_leaves(tmp_path):
    lab = tmp_path / "lab"
    add_stream(lab, CLIPS)
    with pytest.raises(SystemExit, match="has no table"):
        exported(lab)
    add_table(lab, CLIPS[:2])
    assert len(chunks_in(exported(lab))) == 2


def test_a_clip_has_one_version_which_no_other_holder_of_its_video_can_compute(lab, tmp_path):
    ours = chunks_in(exported(lab))
    assert chunks_in(exported(lab.rename(tmp_path / "moved"))) == ours
    theirs = store_of(tmp_path / "theirs", CLIPS)
    unkeyed = store_of(tmp_path / "unkeyed", CLIPS, PRIVATE)
    assert ours.isdisjoint(chunks_in(exported(theirs)) | chunks_in(unkeyed))


def test_the_secret_leaves_in_no_export_and_no_pull(lab):
    run("pull", exported(lab), "pulled")
    run("pull", lab, "copy")
    secret = (lab / SECRET).read_bytes()
    copies = [Path("out0"), Path("pulled"), Path("copy"), exported(lab, "--as-is")]
    assert not any(secret in data for copy in copies for data in files_in(copy).values())
    assert stat.S_IMODE((lab / SECRET).stat().st_mode) == 0o600


def test_a_store_at_an_address_has_one_version_for_each_user(lab, tmp_path, monkeypatch):
    with files_of(lab) as address:
        ours = chunks_in(exported(address))
        assert chunks_in(exported(address.replace("//", "//ann:new@") + "/?token=2")) == ours
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "another"))
        assert chunks_in(exported(address)).isdisjoint(ours)
    assert stat.S_IMODE((tmp_path / "home/motionlab/secret").stat().st_mode) == 0o600


def test_a_read_only_store_keeps_its_version_once_it_can_be_written(lab, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)  # root may write anywhere
        first = chunks_in(exported(lab))
    assert not (lab / SECRET).exists()
    assert chunks_in(exported(lab)) == first
    assert (lab / SECRET).exists()


def test_a_secret_that_is_damaged_or_another_users_is_never_replaced(lab, monkeypatch):
    def read_bytes(path, real_read_bytes=Path.read_bytes):
        if path.name == "secret":
            raise PermissionError
        return real_read_bytes(path)

    (lab / SECRET).write_bytes(b"")
    with pytest.raises(SystemExit, match="secret is damaged"):
        exported(lab)
    monkeypatch.setattr(Path, "read_bytes", read_bytes)
    with pytest.raises(SystemExit, match="is another user's"):
        exported(lab)
    assert not list(Path().glob("*out*")) + list(Path().glob(".*"))


def test_a_pull_carries_the_datasheet_and_info_shows_its_first_line(lab, tmp_path, capsys):
    run("export", lab, tmp_path / "given")
    run("pull", tmp_path / "given", tmp_path / "pulled")
    given = (tmp_path / "given/DATASHEET.txt").read_text()
    pulled = (tmp_path / "pulled/DATASHEET.txt").read_text()
    capsys.readouterr()
    run("info", tmp_path / "pulled")
    assert pulled == given
    assert given.splitlines()[0] in capsys.readouterr().out


def test_an_export_with_new_ids_names_nobody_and_keeps_splits_and_segments(store, tmp_path):
    out = tmp_path / "out"
    key = tmp_path / "key.csv"
    options = ["--as-is", "--replace-ids", "--key", key, "--drop", "Person", "--flow-only"]
    run("export", store, out, *options)
    old = original_ids(key)
    ours = motion.open_store(store)
    theirs = motion.open_store(out)
    assert theirs.kinds == ["flow"]
    assert all(np.array_equal(theirs.flow(name), ours.flow(old[name])) for name in old)
    clips = {old[clip.id]: clip for clip in stored_table(str(out), "clips").clips}
    assert clips["ann/a"].label == "walk"
    assert clips["ann/a"].splits == ("train",)
    assert clips["ann/a"].attributes == {"age": "30"}
    assert clips["bob/c"].label == "run"
    assert clips["bob/c"].splits == ("test",)
    assert clips["bob/c"].attributes == {}
    assert clips["ann/b@0-0.6"].video == clips["ann/b@0.6-1.2"].video != clips["ann/a"].video
    text = "".join(path.read_text() for path in out.rglob("*.json"))
    fingerprint = StreamReader(store, FLOW).fingerprint("ann/a")
    assert not [word for word in ("ann/", "bob", "Ann", "person", fingerprint) if word in text]
    run("verify", out)


def test_an_export_takes_a_subset_and_one_recipe(store, tmp_path):
    (tmp_path / "other.yaml").write_text(
        yaml.safe_dump(SMALL | {"mhi": SMALL["mhi"] | {"delta": 9}})
    )
    extract(tmp_path, "--recipe", tmp_path / "other.yaml")
    (tmp_path / "ids").write_bytes(b"\xef\xbb\xbfann/a\r\n\r\nbob/c\r\n")
    run("export", store, "out", *"--as-is --clips ids --label run --recipe recipe.yaml".split())
    assert motion.open_store(tmp_path / "out").ids == ["bob/c"]
    assert b"ann/" not in b"".join(path.read_bytes() for path in (tmp_path / "out").rglob("*.json"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--drop", "persn"], "no column persn"),
        (["--keep", "agee"], "no column agee"),
        (["--person", "who"], "no column who"),
        (["--label", "fly"], "no class fly"),
        (["--view", "x"], "no view"),
    ],
)
def test_an_export_refuses_what_the_store_has_not(lab, options, message):
    with pytest.raises(SystemExit, match=message):
        run("export", lab, "out", *options)
