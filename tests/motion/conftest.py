import pytest
import yaml

from motion.store.reading import remote
from tests.footage import SMALL, sliding, write_video
from tests.stores import ROWS, extract


@pytest.fixture
def store(tmp_path, monkeypatch):
    """A store of `ROWS`, which lies beside its `videos` and its `recipe.yaml`."""
    monkeypatch.setattr(remote, "FIRST_PAUSE_SECONDS", 0)
    for seed, name in enumerate(["ann/a", "ann/b", "bob/c"]):
        write_video(tmp_path / f"videos/{name}.mp4", sliding(seed=seed))
    (tmp_path / "videos/clips.csv").write_text(ROWS)
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(SMALL))
    extract(tmp_path)
    return tmp_path / "store"
