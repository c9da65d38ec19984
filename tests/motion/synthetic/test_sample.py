import av
import numpy as np
import pytest

from motion.cli import main
from motion.datasets.read import read_path
from motion.synthetic.render import FPS
from tests.projects import rows_of


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    main(["sample", str(folder)])
    return folder


def grey_frames(path):
    with av.open(str(path)) as video:
        return np.stack([frame.to_ndarray(format="gray") for frame in video.decode(video=0)])


def test_each_of_six_people_does_each_of_five_actions_twice(sample):
    clips = read_path(sample / "clips.csv").clips
    pairs = [(clip.label, clip.attributes["person"]) for clip in clips]
    assert [pairs.count(pair) for pair in set(pairs)] == [2] * 30


def test_the_intervals_cover_a_recording_and_only_its_states_are_still(sample):
    rows = [row for row in rows_of(sample / "intervals.csv") if row["person"] == "bo"]
    frames = grey_frames(sample / "recordings/bo.mp4").astype(int)
    assert [row["start"] for row in rows] == ["0.00", *(row["end"] for row in rows[:-1])]
    assert round(float(rows[-1]["end"]) * FPS) == len(frames)

    still = set()
    for row in rows:
        bout = frames[round(float(row["start"]) * FPS) : round(float(row["end"]) * FPS)]
        if np.ptp(bout, axis=0).max() < 40:
            still.add(row["label"])
    assert still == {"sit", "floor"}


def test_a_folder_that_has_files_is_left_alone(tmp_path):
    (tmp_path / "clips.csv").write_text("mine")
    with pytest.raises(SystemExit, match="is not empty"):
        main(["sample", str(tmp_path)])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
