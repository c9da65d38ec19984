"""The recipe and the rate that a study plans with."""

import re
import shutil
from pathlib import Path

import pytest

from models.export.facts import training_facts, training_footage
from motion.cli import main
from motion.core.clips import STORED, Clip
from motion.streams.kinds import FlowStream
from motion.streams.recipe import load_legacy_recipe, load_recipe
from motion.video import probe
from motion.video.framing import FootageStats
from tests.footage import sliding, write_video
from tests.projects import spec_of, write_lab, write_yaml
from tests.workflow.planning import default_study, plan_study
from workflow.config.study_recipes import recipe_in_config

TINY = {"flow": {"frames": 4, "size": 32}, "mhi": {"frames": 4, "size": 32}}
OWN_STORE = "results/stores/lab.zarr"


def flow_of(store=None, **settings):
    """Return the flow that the study's model reads, from the videos or from a ready `store`."""
    config = default_study(learners=["descriptors"], folds=2, **settings)
    if store:
        config |= {"datasets": {"lab": {"store": store}}, "data_root": "nowhere"}
    jobs, _ = plan_study(config)
    return FlowStream(**spec_of(jobs["pack"]["lab"])["streams"][0])


def extract(store, recipe):
    write_yaml(Path("recipe.yaml"), recipe)
    main(["extract", "data/lab/clips.csv", store, "--recipe", "recipe.yaml", "--workers", "1"])


def add_fast_clips(count):
    with Path("data/lab/clips.csv").open("a") as table:
        for number in range(count):
            write_video(Path(f"data/lab/fast{number}.mp4"), sliding(24, seed=9 + number), fps=20)
            table.write(f"fast{number}.mp4,right,train,p0,0\n")


def delete_videos():
    for video in Path("data/lab").glob("*.mp4"):
        video.unlink()


@pytest.fixture(autouse=True)
def lab(folder):
    write_lab(folder, people=2)


def test_a_study_takes_its_clips_usual_rate_and_probes_them_once(monkeypatch):
    add_fast_clips(2)
    for recipe in (None, "private", "demo"):
        assert flow_of(recipe=recipe).rate == 10
    monkeypatch.delattr(probe, "_measure")
    assert flow_of().rate == 10
    assert not re.search("left|fast|mp4|lab|/", Path("cache/probes.json").read_text())


def test_a_study_keeps_its_rate_when_its_videos_are_gone_and_faster_ones_come():
    extract(OWN_STORE, TINY)
    recipe = TINY | {"flow": TINY["flow"] | {"limit": 20}}
    first = flow_of(recipe=recipe)
    delete_videos()
    shutil.rmtree("cache")
    add_fast_clips(7)
    assert flow_of(recipe=recipe) == first
    assert first.rate == 10


def test_a_study_of_a_store_of_mixed_rates_has_its_rate():
    add_fast_clips(2)
    extract("s.zarr", TINY)
    assert flow_of(store="s.zarr").rate == 10
    assert flow_of(store="s.zarr", recipe=TINY).rate == 10


def test_an_earlier_releases_store_is_extracted_again_only_for_mixed_rates():
    extract(OWN_STORE, load_legacy_recipe("study").model_dump(mode="json"))
    assert flow_of().name == "flow-c69c768f4b80"
    add_fast_clips(1)
    assert flow_of().rate == 10


def test_an_earlier_releases_store_without_videos_refuses_another_rate():
    extract(OWN_STORE, load_legacy_recipe(TINY).model_dump(mode="json"))
    assert flow_of(recipe=TINY) == load_legacy_recipe(TINY).streams()["flow"]
    delete_videos()
    assert flow_of(recipe=TINY).footage is None
    add_fast_clips(1)
    with pytest.raises(
        SystemExit, match="fast0 has another frame rate than the stored motion's 10"
    ):
        flow_of(recipe=TINY)


def test_the_model_of_streams_without_a_rate_records_that_of_their_videos():
    paths = sorted(Path("data/lab").glob("*.mp4"))
    clips = [Clip(path.stem, path=str(path), fingerprint=f"1-{path.stem}") for path in paths]
    stored = [clip._replace(path=STORED) for clip in clips]
    probes = Path("probes.json")
    assert training_footage([*stored[1:], clips[0]], FlowStream(), None) is None
    footage = training_footage(clips, FlowStream(), probes)
    assert footage == FootageStats(
        fps=10, seconds=1.2, aspect=1.33, aspects=(1.33, 1.33), content="colour"
    )
    assert training_footage(stored, FlowStream(), probes) == footage
    assert training_facts(stored, FlowStream(footage=footage), []) == {"usual_seconds": 1.2}


def test_a_model_knows_the_shapes_of_clips_that_came_after_its_store_began():
    upright = write_video(Path("upright.mp4"), sliding(height=64, width=48))
    stream = FlowStream(footage=FootageStats(aspects=(1.33, 1.78)))
    assert training_footage([Clip("a", path=str(upright))], stream, None).aspects == (0.75, 1.78)


def test_a_recipe_file_changes_only_what_it_names():
    write_yaml(Path("rate.yaml"), {"source_fps": 30})
    wanted = load_recipe("study").at_source_rate(30).streams()["flow"]
    for recipe in (recipe_in_config("rate.yaml"), "rate.yaml"):
        assert flow_of(recipe=recipe).with_footage(None) == wanted
