"""The workflow goes on from stored motion when videos are deleted, and never loses any."""

import shutil
from pathlib import Path

import pytest

import motion
from motion import InputError
from motion.core.errors import UnavailableError
from motion.core.job import Context
from motion.extraction import job
from motion.store.records.sources import SourceRegistry
from tests.footage import sliding, write_video
from tests.projects import LAB, WAYS, planned, study, write_lab
from tests.stores import run, write_raw
from workflow.config.layers import load_config, merged
from workflow.data.planner import Planner
from workflow.jobs.graph import Graph

STORE = Path("results/stores/lab.zarr")
FOLDERS = merged(LAB, {"datasets": {"lab": {"format": "folders"}}})


def seal(settings=LAB, kind="mhi"):
    """Do as the workflow does for a stream of the dataset. Return the clips that it would use."""
    config = load_config(settings)
    stream = config.streams()[kind]
    graph = Graph()
    planner = Planner(config, graph)
    with graph.transaction():
        receipt = planner.stores.sealed("lab", stream, [stream])
        spec = job.ExtractionSpec.model_validate_json(graph.spec("seal", receipt.name))
    job.main(spec, Context(receipt))
    return {clip.id: clip.label for clip in planner.benchmarks.used("lab").clips}


def stored():
    store = motion.open_store(STORE)
    return {name: store.mhi(name).tobytes() for name in store.ids}


def write_folders(root, seed=0):
    for label, way in WAYS.items():
        write_video(root / label / "001.mp4", sliding(seed=seed, **way))


def test_a_table_goes_on_from_stored_motion_and_its_rgb_is_unavailable(folder):
    write_lab(folder, people=2)
    clips = seal()
    before = stored()
    for video in folder.glob("data/lab/*.mp4"):
        video.unlink()
    write_video(folder / "data/lab/new.mp4", sliding(seed=9))
    with (folder / "data/lab/clips.csv").open("a") as table:
        table.write("new.mp4,left,train,p9,0\n")
    assert seal() == clips | {"new": "left"}
    assert stored().items() > before.items()
    with pytest.raises(UnavailableError, match=r"6 clip\(s\) have no video"):
        seal(kind="rgb")


def test_class_folders_go_on_when_they_are_gone_and_follow_a_video_that_moved(folder):
    root = folder / "data/lab"
    write_folders(root)
    seal(FOLDERS)
    (root / "left/001.mp4").rename(root / "down/002.mp4")
    expected = {"down/001": "down", "down/002": "down", "right/001": "right"}
    assert seal(FOLDERS) == expected
    shutil.rmtree(root)
    assert seal(FOLDERS) == expected
    assert list(stored()) == list(expected)


def test_another_folders_footage_does_not_take_over_the_store(folder):
    write_folders(folder / "data/lab")
    seal(FOLDERS)
    write_folders(folder / "day2/lab", seed=1)
    with pytest.raises(InputError, match="was extracted from another place"):
        seal(FOLDERS | {"data_root": "day2"})
    (folder / "data").rename(folder / "archive")
    assert len(seal(FOLDERS | {"data_root": "archive"})) == 3


def test_folders_are_not_taken_for_the_classes_of_a_table_that_was_deleted(folder):
    write_lab(folder, people=2)
    seal()
    shutil.rmtree(folder / "data/lab")
    with pytest.raises(InputError, match="a table gave the clips"):
        seal(FOLDERS)


def test_the_row_of_an_erased_clip_whose_video_is_gone_is_named_as_that(folder):
    write_lab(folder, people=2)
    seal()
    run("erase", STORE, "left0")
    (folder / "data/lab/left0.mp4").unlink()
    with pytest.raises(InputError, match="were erased"):
        seal()


def test_a_seal_that_fails_takes_no_clip_out(folder):
    write_lab(folder, people=2)
    seal()
    before = stored()
    (folder / "data/lab/bad.mp4").write_text("no video")
    (folder / "data/lab/clips.csv").write_text("path,label\nbad.mp4,left\nleft0.mp4,left\n")
    with pytest.raises(InputError, match="1 of 2 clips were skipped"):
        seal()
    assert stored() == before


def test_an_edit_in_the_middle_of_a_video_is_extracted_again(folder):
    video = folder / "data/lab/left/001.avi"
    write_raw(video, 0)
    seal(FOLDERS)
    before = stored()
    write_raw(video, 1)
    seal(FOLDERS)
    assert stored() != before


def test_a_column_that_a_study_does_not_name_reaches_no_job_and_no_store(folder):
    table = write_lab(folder).joinpath("data/lab/clips.csv")
    header, *rows = table.read_text().splitlines()
    table.write_text("\n".join([f"{header},diagnosis", *(f"{row},ataxia" for row in rows)]))
    settings = study(sensitive=["tall"], learners=["descriptors", "probe"])
    seal(settings)
    assert motion.open_store(STORE).clips()[0].attributes == {"person": "p0", "tall": "0"}
    assert SourceRegistry.read(STORE).groups == ["person"]
    assert planned(settings, "studies/lab/summary")["features"]
    made = [*Path("cache").rglob("*"), *Path("results").rglob("*")]
    assert not [path for path in made if path.is_file() and b"ataxia" in path.read_bytes()]
