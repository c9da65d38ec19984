import pytest
import yaml

from motion.store import access
from tests.footage import SMALL, sliding, write_video
from tests.stores import ROWS, extract


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(access, "FIRST_PAUSE", 0)
    for seed, name in enumerate(["ann/a", "ann/b", "bob/c"]):
        write_video(tmp_path / f"videos/{name}.mp4", sliding(seed=seed))
    (tmp_path / "videos/clips.csv").write_text(ROWS)
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(SMALL))
    extract(tmp_path)
    return tmp_path / "store"
