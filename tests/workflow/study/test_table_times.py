"""A study places its table's times by its own recipe."""

import numpy as np
import pytest

from tests.footage import saved, sliding
from tests.projects import LAB, SMALL_STUDY_RECIPE
from tests.workflow.planning import plan_study, specs
from workflow.config.layers import load_config, merged
from workflow.data.planner import Planner
from workflow.jobs.graph import Graph


def study(columns=None, **settings):
    return merged(
        LAB,
        {
            "datasets": {"lab": {"columns": columns or {}}},
            "studies": {"lab": {"dataset": "lab"} | settings},
            "study_input": {"recipe": SMALL_STUDY_RECIPE},
        },
    )


@pytest.fixture
def arrays(folder):
    rows = ["path,Behavior,start_frame,end_frame"]
    for number in range(3):
        saved(folder / f"data/lab/day{number}.npy", sliding(40, seed=number))
        rows += [f"day{number}.npy,sway,0,20", f"day{number}.npy,bounce,20,40"]
    (folder / "data/lab/clips.csv").write_text("\n".join(rows))


def test_a_timeline_gets_frame_numbers_as_seconds_at_the_recipes_rate(arrays):
    jobs, _ = plan_study(study({"label": "Behavior"}, recipe={"source_fps": 8}))
    fits = specs(jobs, "timeline")
    assert max(len(fit["recordings"]) for fit in fits) == 3  # that of the saved model
    for fit in fits:
        marked = [list(interval) for interval in fit["recordings"][0]["marked"]]
        assert marked == [[0, 2.5, "sway"], [2.5, 5, "bounce"]]


def test_frames_with_no_rate_make_a_study_with_no_timeline(arrays):
    _, summary = plan_study(study({"label": "Behavior"}))
    assert "timeline" not in summary["study"]["learners"]
    assert "some recordings state no frame rate" in str(summary)


@pytest.mark.parametrize(
    "settings",
    [
        {"recipe": {"events": {"time_unit": "ms"}}, "size": 16},
        {"set": {"recipe.events": {"time_unit": "ms"}}},
    ],
)
def test_an_event_cameras_clock_is_read_in_the_studys_unit(folder, settings):
    times = 1000 + 10 * np.arange(400)
    saved(folder / "data/lab/a.npy", np.stack([times % 7, times % 3, times, times // 10 % 2], 1))
    (folder / "data/lab/clips.csv").write_text("path,label,start,end\na.npy,wave,1.4,2.2\n")
    config = load_config(study(sensor="events", **settings))
    (clip,) = Planner(config, Graph()).benchmarks.listed("lab").clips
    assert clip.id == "a@0.4-1.2"
