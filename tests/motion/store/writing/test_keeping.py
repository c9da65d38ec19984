"""A clip leaves a store only because its row was removed, or because it was erased."""

import shutil
from pathlib import Path

import pytest

import motion
from motion import InputError
from motion.store.writing import staging
from tests.footage import FLOW, SMALL, saved, sliding, write_images, write_video
from tests.projects import write_yaml
from tests.stores import (
    HARMS,
    ROWS,
    ROWS_WITHOUT_BOB,
    add,
    as_released,
    everything,
    extract,
    run,
)

MEASURED = {"flow": SMALL["flow"], "mhi": SMALL["mhi"]}


@pytest.fixture
def days(tmp_path, monkeypatch):
    """Two folders of class folders, and a store of the first."""
    monkeypatch.chdir(tmp_path)
    write_yaml(tmp_path / "recipe.yaml", SMALL)
    for seed, name in enumerate(["day1/walk/001", "day1/run/002", "day2/walk/003"]):
        write_video(tmp_path / f"{name}.avi", sliding(seed=seed))
    add("day1")


def delete_videos(folder):
    for video in folder.rglob("*.mp4"):
        video.unlink()


def described(store):
    """Return the bytes of each manifest and table, and of the other files that readers go by."""
    files = [path for path in store.rglob("*.json") if ".work" not in path.parts]
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize("options", [[], ["--add"]])
@pytest.mark.parametrize("released", [False, True])
def test_clips_whose_videos_were_deleted_stay_when_a_row_is_added(
    store, tmp_path, options, released
):
    before = everything(store)
    if released:
        as_released(store)
    delete_videos(tmp_path)
    write_video(tmp_path / "videos/new.mp4", sliding(seed=7))
    corrected = ROWS.replace("c.mp4,run", "c.mp4,sit") + "new.mp4,run,test,,,Cy,\n"
    (tmp_path / "videos/clips.csv").write_text(corrected)
    extract(tmp_path, *options)
    opened = motion.open_store(store)
    assert everything(store).items() > before.items()
    assert opened.skipped == {}
    assert [clip.label for clip in opened.clips()][-2:] == ["sit", "run"]


def test_a_row_that_is_put_back_gets_its_motion_with_no_video(store, tmp_path):
    before = everything(store)
    delete_videos(tmp_path)
    (tmp_path / "videos/clips.csv").write_text(ROWS_WITHOUT_BOB)
    extract(tmp_path)
    assert "bob/c" not in motion.open_store(store).ids
    (tmp_path / "videos/clips.csv").write_text(ROWS)
    extract(tmp_path)
    assert everything(store) == before


def test_frame_numbers_odd_extensions_and_emptied_folders_need_no_video(days):
    write_video(Path("lab/a.mp4"))
    write_video(Path("lab/b.take"), sliding(seed=1), format="avi")
    write_images(Path("lab/c"), sliding(seed=2))
    rows = "path,label,start_frame,end_frame\na.mp4,x,2,9\nb.take,x,,\nc,x,,\n"
    Path("lab/clips.csv").write_text(rows)
    add("lab", store="own")
    before = everything("own")
    for path in [*Path("lab").glob("[ab].*"), *Path("lab/c").iterdir()]:
        path.unlink()
    add("lab", store="own")
    assert list(before) == ["a@0.2-0.9", "b", "c"]
    assert everything("own") == before


def test_an_erased_clip_does_not_return_by_its_row_when_its_video_is_gone(store, tmp_path):
    run("erase", store, "bob/c")
    delete_videos(tmp_path)
    extract(tmp_path)
    assert not [path for path, text in described(store).items() if b"bob" in text.lower()]


def test_a_run_with_too_many_skipped_clips_changes_nothing_and_keeps_its_work(
    store, tmp_path, capsys
):
    before = everything(store)
    files = described(store)
    write_video(tmp_path / "videos/ann/a.mp4", sliding(seed=7))
    (tmp_path / "videos/clips.csv").write_text("path,label\nann/a.mp4,sit\ntypo.mp4,sit\n")
    with pytest.raises(SystemExit, match="1 of 2 clips were skipped"):
        extract(tmp_path)
    run("verify", store)
    assert everything(store) == before
    assert described(store) == files
    capsys.readouterr()
    extract(tmp_path, "--max-failed", "0.5")
    assert "went through" not in capsys.readouterr().err
    assert everything(store)["ann/a"] != before["ann/a"]


def test_a_stored_clip_whose_video_has_become_unreadable_stops_the_run(store, tmp_path):
    before = everything(store)
    (tmp_path / "videos/bob/c.mp4").write_bytes(b"shredded")
    with pytest.raises(SystemExit, match="can no longer be read: bob/c"):
        extract(tmp_path, "--max-failed", "1")
    assert everything(store) == before


def test_a_full_disk_during_sealing_changes_nothing(store, tmp_path, monkeypatch):
    def write_text(path, text):
        if path.parent.name == "tables":
            raise OSError(28, "No space left on device")
        real_write_text(path, text)

    files = described(store)
    real_write_text = staging.write_text
    (tmp_path / "videos/clips.csv").write_text(ROWS_WITHOUT_BOB)
    monkeypatch.setattr(staging, "write_text", write_text)
    with pytest.raises(SystemExit):
        extract(tmp_path)
    assert described(store) == files


def test_damage_to_one_clip_costs_no_other_when_the_videos_are_gone(store, tmp_path):
    before = everything(store)
    delete_videos(tmp_path)
    HARMS["flipped"](store / FLOW.name)
    with pytest.raises(SystemExit, match="motion of ann/a is missing or damaged"):
        extract(tmp_path, "--max-failed", "1")
    with pytest.raises(InputError, match="is missing"):
        motion.open_store(store).flow("ann/a")
    run("erase", store, "ann/a")
    extract(tmp_path)
    run("verify", store)
    del before["ann/a"]
    assert everything(store) == before


@pytest.mark.parametrize("released", [False, True])
def test_a_second_folder_adds_and_no_clip_of_the_first_counts_as_unlisted(days, released):
    if released:
        as_released("store")
    add("day2")
    add("day2")
    run("erase", "store", "walk/003", "--unlisted")
    assert [clip.id for clip in motion.open_store("store").clips()] == ["run/002", "walk/001"]


@pytest.mark.parametrize("options", [[], ["--add"]])
@pytest.mark.parametrize("released", [False, True])
def test_another_sources_clip_of_the_same_id_is_refused(days, options, released):
    before = everything("store")
    if released:
        as_released("store")
    write_video(Path("day2/walk/001.avi"), sliding(seed=9))
    with pytest.raises(SystemExit, match=r"other clips under 1 of these ids.*: walk/001"):
        add("day2", *options)
    assert everything("store") == before
    add("day2", "--replace")
    assert everything("store")["walk/001"] != before["walk/001"]


def test_a_table_whose_videos_are_all_missing_is_not_taken_for_one_that_moved(store, tmp_path):
    (tmp_path / "day2").mkdir()
    (tmp_path / "day2/clips.csv").write_text(ROWS.replace("Ann", "Cy").replace("Bob", "Di"))
    with pytest.raises(SystemExit, match="other clips under 4 of these ids"):
        run("extract", tmp_path / "day2", store)


def test_a_copy_of_a_source_does_not_replace_its_clips(days):
    shutil.copytree("day1", "day3")
    write_video(Path("day3/walk/001.avi"), sliding(seed=9))
    with pytest.raises(SystemExit, match="other clips under 1 of these ids"):
        add("day3")


def test_a_missing_video_does_not_get_the_motion_of_another_sources_clip(days):
    Path("day2/clips.csv").write_text("path,label\nwalk/001.avi,fall\nwalk/003.avi,walk\n")
    with pytest.raises(SystemExit, match="other clips under 1 of these ids"):
        add("day2")


def pilot(folder, *rows, name="pilot.csv", heading="path,label"):
    """Extract another table of the same videos, and return the store's clips."""
    (folder / "videos" / name).write_text("\n".join([heading, *rows]))
    extract(folder, source=f"videos/{name}")
    return motion.open_store(folder / "store").clips()


def test_a_second_table_of_the_same_clips_neither_changes_them_nor_takes_them_out(store, tmp_path):
    before = motion.open_store(store).clips()
    assert pilot(tmp_path, "ann/a.mp4,walk", "bob/c.mp4,run") == before
    assert pilot(tmp_path, "ann/a.mp4,walk") == before
    with pytest.raises(SystemExit, match="other clips under 1 of these ids"):
        pilot(tmp_path, "ann/a.mp4,sit")
    (tmp_path / "videos/clips.csv").write_text(ROWS.replace("a.mp4,walk", "a.mp4,sit"))
    extract(tmp_path)
    assert motion.open_store(store).clips()[0].label == "sit"


def test_taking_over_an_erased_id_does_not_make_two_tables_one(days):
    Path("day1/clips.csv").write_text("path,label\nwalk/001.avi,walk\nrun/002.avi,run\n")
    add("day1")
    run("erase", "store", "walk/001")
    write_video(Path("day2/walk/001.avi"), sliding(seed=9))
    Path("day2/clips.csv").write_text("path,label\nwalk/001.avi,walk\n")
    add("day2")
    add("day2")
    assert motion.open_store("store").ids == ["run/002", "walk/001"]


def test_a_renamed_table_takes_the_place_of_the_old_one(store, tmp_path):
    heading, *rows = ROWS.replace("c.mp4,run", "c.mp4,sit").splitlines()
    assert pilot(tmp_path, *rows, name="v2.csv", heading=heading)[-1].label == "sit"
    assert len(pilot(tmp_path, *rows[:-1], name="v2.csv", heading=heading)) == 3


def test_a_row_that_is_removed_after_the_videos_have_moved_leaves(store, tmp_path):
    moved = (tmp_path / "videos").rename(tmp_path / "archive")
    (moved / "clips.csv").write_text(ROWS_WITHOUT_BOB)
    run("extract", moved, store, "--workers", 1)
    assert "bob/c" not in motion.open_store(store).ids


def test_a_person_whom_another_source_spells_otherwise_is_refused(store, tmp_path):
    write_video(tmp_path / "videos/new.mp4", sliding(seed=7))
    with pytest.raises(SystemExit, match="the person 'ann' is spelt 'Ann'"):
        pilot(tmp_path, "new.mp4,run,ann", heading="path,label,person")


def test_a_store_with_no_rate_of_its_own_keeps_to_that_of_its_videos(days):
    write_yaml(Path("recipe.yaml"), MEASURED)
    write_images(Path("stills/walk/009"), sliding())
    write_video(Path("fast/walk/010.avi"), sliding(seed=4), fps=40)
    add("stills", store="own")
    add("day1", store="own")
    shutil.rmtree("day1")
    with pytest.raises(SystemExit, match="from 10 to 40 frames a second"):
        add("fast", store="own")
    add("day2", store="own")
    assert len(motion.open_store("own").ids) == 4


def test_a_depth_store_refuses_a_cameras_videos(days):
    write_yaml(Path("recipe.yaml"), MEASURED)
    saved(Path("depth/walk/009.npy"), sliding(channels=1).astype("uint16") * 9 + 900)
    add("depth", "--sensor", "depth", store="own")
    with pytest.raises(SystemExit, match="Extract them into a store of their own"):
        run("extract", "day1", "own")


def test_a_folders_deleted_video_stays_and_a_moved_one_gets_its_new_class(days):
    before = everything("store")
    Path("day1/run/002.avi").rename("day1/walk/002.avi")
    Path("day1/walk/001.avi").unlink()
    add("day1")
    assert everything("store") == {"walk/001": before["walk/001"], "walk/002": before["run/002"]}


@pytest.mark.parametrize("released", [False, True])
def test_a_table_that_moved_with_its_store_still_replaces_and_removes(store, tmp_path, released):
    before = everything(store)
    moved = tmp_path / "moved"
    for name in ("store", "videos"):
        shutil.copytree(tmp_path / name, moved / name)
    shutil.copy(tmp_path / "recipe.yaml", moved)
    if released:
        as_released(moved / "store")
    write_video(moved / "videos/ann/a.mp4", sliding(seed=7))
    (moved / "videos/clips.csv").write_text(ROWS_WITHOUT_BOB)
    extract(moved)
    after = everything(moved / "store")
    assert "bob/c" not in after
    assert after["ann/a"] != before["ann/a"]
