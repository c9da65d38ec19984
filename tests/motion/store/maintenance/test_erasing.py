"""Clips that leave a table, and clips that must be gone for good."""

import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file

import motion
from motion import InputError
from motion.core.clips import Clip, video_digest, video_of
from motion.core.layout import STUDY_HEADER
from motion.store.maintenance import erase_files
from motion.store.reading.stream import StreamReader
from motion.store.records.erased import erased_among
from motion.store.writing.sealing import seal
from motion.store.writing.writer import StreamWriter
from tests.footage import FLOW, MHI, RGB, SMALL, sliding, write_video
from tests.projects import write_yaml
from tests.stores import (
    HARMS,
    ROWS,
    ROWS_WITHOUT_BOB,
    all_bytes,
    append,
    chunks_of,
    everything,
    extract,
    fill,
    flow_shards,
    found_in,
    noise,
    run,
)

ANN = ["ann/a", "ann/b@0-0.6", "ann/b@0.6-1.2"]


def without_bob(folder):
    """Extract another MHI, after Bob has left the table."""
    (folder / "videos/clips.csv").write_text(ROWS_WITHOUT_BOB)
    write_yaml(folder / "other.yaml", SMALL | {"mhi": SMALL["mhi"] | {"delta": 9}})
    extract(folder, "--recipe", folder / "other.yaml")


@pytest.mark.parametrize("options", [[], ["--recipe", "recipe.yaml"], ["--replace-ids"]])
def test_a_clip_that_left_the_table_leaves_in_no_export(store, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    bob = chunks_of(store, ["bob/c"])
    without_bob(tmp_path)
    run("export", store, "out", "--as-is", *options)
    assert not found_in(tmp_path / "out", [b"bob", *bob])
    assert len(motion.open_store("out", recipe=SMALL).ids) == 3


def test_an_older_recipe_loses_a_replaced_clip_and_erasing_destroys_it(store, tmp_path):
    old = chunks_of(store, ["ann/a"])
    write_video(tmp_path / "videos/ann/a.mp4", sliding(seed=9))
    without_bob(tmp_path)
    assert list(StreamReader(store, MHI).rows) == ANN[1:]
    run("erase", store, "--unlisted")
    assert not found_in(store, old)
    assert "ann/a" in StreamReader(store, FLOW).rows


@pytest.mark.parametrize(
    "how", [["--where", " Person = Ann"], ["ann/a", "ann/b"], ["--clips", "ids"]]
)
def test_an_erased_person_is_in_no_byte_and_no_extraction_brings_them_back(
    store, tmp_path, monkeypatch, capsys, how
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ids").write_bytes(b"\xef\xbb\xbf" + "\r\n".join(ANN).encode())
    traces = [b"ann/", b"Ann", *chunks_of(store, ANN)]
    write_video(tmp_path / "videos/ann/a.mp4", sliding(seed=9))
    HARMS["flipped"](store / FLOW.name)
    extract(tmp_path)
    traces += chunks_of(store, ANN)
    bob = everything(store)["bob/c"]
    opened = motion.open_store(store)
    before = all_bytes(store)
    run("erase", store, "--dry-run", *how)
    assert "would erase 3 clip" in capsys.readouterr().out
    assert all_bytes(store) == before

    run("erase", store, *how)
    assert opened.flow("bob/c").tobytes() == bob[0]
    with pytest.raises(InputError, match="has no clip 'ann/a'"):
        opened.flow("ann/a")
    for _ in range(2):
        assert not found_in(store, traces)
        assert everything(store) == {"bob/c": bob}
        run("verify", store)
        extract(tmp_path)
        assert "left out 3 clip(s) that were erased" in capsys.readouterr().err


def test_the_same_footage_goes_under_any_name_and_other_segments_stay(store, tmp_path, capsys):
    shutil.copy(tmp_path / "videos/ann/b.mp4", tmp_path / "videos/twin.mp4")
    (tmp_path / "videos/clips.csv").write_text(ROWS + "twin.mp4,run,train,0.2,0.5,,\n")
    extract(tmp_path)
    run("erase", store, "ann/b@0-0.6")
    assert "  ann/b@0-0.6\n  twin@0.2-0.5 (it overlaps" in capsys.readouterr().out
    assert motion.open_store(store).ids == ["ann/a", "ann/b@0.6-1.2", "bob/c"]


@pytest.fixture
def exported(store, tmp_path):
    """An export under new ids, and its two segments of one video: `HEX@1` and `HEX@2`."""
    run("export", store, tmp_path / "out")
    segments = [clip_id for clip_id in motion.open_store(tmp_path / "out").ids if "@" in clip_id]
    assert len(segments) == 2
    return tmp_path / "out", segments


def test_erasing_a_segment_of_an_export_leaves_the_others_of_its_video_alone(exported):
    export, (first, second) = exported
    run("erase", export, first)
    assert not found_in(export, [first.encode()])
    assert second in motion.open_store(export).ids
    # With no fingerprint, as when it was skipped, a clip is known by its id alone.
    assert erased_among(export, [Clip(first), Clip(second)]) == [first]
    with pytest.raises(SystemExit, match="has no clip"):
        run("erase", export, f"{video_of(first)}@9")


def test_a_videos_id_stands_for_all_its_segments_in_an_export_too(exported):
    export, segments = exported
    video = video_of(segments[0])
    run("erase", export, video)
    assert not found_in(export, [video.encode()])
    assert len(motion.open_store(export).ids) == 2


def test_what_left_the_table_earlier_can_be_erased_and_put_back(store, tmp_path, capsys):
    bob = chunks_of(store, ["bob/c"])
    whole = everything(store)
    without_bob(tmp_path)
    run("erase", store, "ann/a", "--dry-run")
    assert "1 removed or replaced clip(s) stay" in capsys.readouterr().out
    run("erase", store, "--unlisted")
    assert not found_in(store, [b"bob", *bob])
    (tmp_path / "videos/clips.csv").write_text(ROWS)
    extract(tmp_path)
    assert motion.open_store(store, recipe=SMALL).mhi("bob/c").tobytes() == whole["bob/c"][1]


@pytest.mark.parametrize(
    ("how", "message"),
    [
        (["ann/a", "ann/z"], "no clip ann/z"),
        (["--where", "person=ann"], "It has Ann, Bob"),
        (["--where", "label=fly"], "It has run, walk"),
        (["--where", "persn=Ann"], "Did you mean 'person'"),
        (["ann/a", "--workdir", "nowhere"], "no folder"),
        ([], "name what to erase"),
    ],
)
def test_a_mistake_erases_nothing(store, how, message):
    before = all_bytes(store)
    with pytest.raises(SystemExit, match=message):
        run("erase", store, *how)
    assert all_bytes(store) == before


def test_erasing_waits_for_no_writer_and_spoils_no_damaged_shard(store):
    with StreamWriter(store, FLOW), pytest.raises(SystemExit, match="extraction is writing"):
        run("erase", store, "bob/c")
    manifest = (store / MHI.name / "manifest.json").rename(store / "kept")
    with pytest.raises(SystemExit, match="not sealed"):
        run("erase", store, "bob/c")
    manifest.rename(store / MHI.name / "manifest.json")
    HARMS["cut"](store / FLOW.name)
    with pytest.raises(SystemExit, match="other clips cannot be kept"):
        run("erase", store, "bob/c")
    HARMS["missing"](store / FLOW.name)
    run("erase", store, "bob/c")
    assert b"bob" not in all_bytes(store)
    with pytest.raises(InputError, match="is missing"):
        everything(store)


@pytest.mark.parametrize("step", ["publish_stream", "tidy_stream", "publish_table"])
def test_an_erasure_that_was_cut_short_goes_on(store, monkeypatch, step):
    bob = chunks_of(store, ["bob/c"])
    others = everything(store)
    del others["bob/c"]

    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(erase_files, step, stop)
        with pytest.raises(SystemExit, match="130"):
            run("erase", store, "bob/c")
    run("erase", store, "bob/c")
    assert not found_in(store, [b"bob", *bob])
    assert everything(store) == others
    run("verify", store)


def test_erasing_saves_the_sound_clips_of_a_damaged_shard(store):
    others = everything(store)
    del others["ann/a"]
    HARMS["flipped"](store / FLOW.name)
    run("erase", store, "ann/a")
    run("verify", store)
    assert everything(store) == others


def test_unlisted_spares_the_motion_of_a_row_that_a_release_skipped_for_want_of_its_video(
    store, tmp_path
):
    before = everything(store)
    (tmp_path / "videos/bob/c.mp4").unlink()
    for stream in (FLOW, MHI):
        seal(store, stream, [Clip("bob/c")], ANN)
    run("erase", store, "--unlisted")
    extract(tmp_path)
    assert everything(store) == before


def test_a_study_of_the_store_that_lies_beside_it_is_found(store, tmp_path, capsys):
    (tmp_path / "out/results/logs").mkdir(parents=True)
    (tmp_path / "out/study.yaml").write_text(f"{STUDY_HEADER}datasets: {{x: {{store: {store}}}}}")
    run("erase", store, "bob/c")
    assert str(tmp_path / "out") in capsys.readouterr().out


def test_what_a_killed_extraction_left_half_written_is_erased_too(store):
    (store / ".work/journal" / FLOW.name / ".killed.partial").write_text("bob/c")
    run("erase", store, "bob/c")
    run("erase", store, "bob/c")
    assert b"bob" not in all_bytes(store)


def distinct(numbers):
    """Return clips of which no two have the same footage."""
    return [Clip(f"class/{n:03}", path="somewhere", fingerprint=f"1-{n}") for n in numbers]


def test_shards_without_the_clip_stay_and_no_number_is_used_twice(tmp_path):
    clips = distinct(range(257))
    store = fill(tmp_path / "store", clips)
    unsealed = MHI.model_copy(update={"delta": 9})
    append(store, clips[:2], unsealed)
    run("erase", store, "class/001", "class/256")
    run("erase", store, *(clip.id for clip in clips[:128] if clip.id != "class/001"))
    assert not list((store / unsealed.name).glob("c.*"))
    fill(store, [*clips[128:256], *distinct([300])])
    assert sorted(flow_shards(store)) == ["c.1.0.0.0.0", "c.4.0.0.0.0"]


def test_a_working_folders_frames_and_features_go_too_and_its_models_are_listed(tmp_path, capsys):
    clips = distinct(range(3))
    store = fill(tmp_path / "results/stores/lab.zarr", clips)
    frames = fill(tmp_path / "cache/frames/lab.zarr", clips, [RGB])
    keys_by_file = {
        "lab/a": "class/001",
        "lab/b": "body clip/class/001",
        "lab/c": "class/002",
        "lab/rgb-vocabulary-0": "means",
        "other/a": "class/001",
    }
    for name, key in keys_by_file.items():
        path = tmp_path / f"cache/features/{name}.safetensors"
        path.parent.mkdir(parents=True, exist_ok=True)
        save_file({key: np.ones(1)}, path)
    seen = {"with": [video_digest("1-1")], "without": [video_digest("1-2")], "old": None}
    for name, videos in seen.items():
        model = tmp_path / f"results/runs/{name}/model"
        model.mkdir(parents=True)
        (model / "model.json").write_text(json.dumps({"training_videos": videos} if videos else {}))
    picture = chunks_of(frames, ["class/001"])[0]

    for arguments in (["class/001"], ["--dry-run"]):
        run("erase", store, *arguments)
        sure, unsure = capsys.readouterr().out.split("may have been")
        assert [name for name in seen if f"/{name}/model" in sure] == ["with"]
        assert [name for name in seen if f"/{name}/model" in unsure] == ["old"]
    assert picture not in all_bytes(tmp_path)
    kept = StreamReader(frames, RGB).read("class/002")
    np.testing.assert_array_equal(kept, noise(clips[2], RGB))
    files = tmp_path.glob("cache/features/*/*")
    left = sorted(f"{file.parent.name}/{file.stem}" for file in files)
    assert left == ["lab/c", "other/a"]
