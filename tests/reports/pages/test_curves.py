import pytest

from reports.pages.curves import read_run
from reports.specs.published import PublishedFigures
from tests.reports.cells import write_run

LOSSES = PublishedFigures(
    table="pretrain",
    citation="X",
    metric="loss",
    settings=["kinetics400"],
    figures={"i3d_flow": [4], "i3d_flow_mhi": [6]},
)


def test_a_curve_has_a_point_for_each_epoch(tmp_path):
    run = read_run(write_run(tmp_path / "run"), [], min_fit=0)
    assert run.accuracy.points == "0.0,58.0 200.0,30.0"


@pytest.mark.parametrize(
    ("name", "loss", "y"),
    [
        ("pretrain-i3d_flow-kinetics400-0a", 4.0, 58),
        ("pretrain-i3d_flow-own-0a", 4.0, None),
        ("pretrain-i3d_flow_mhi-kinetics400-0a", 6.0, 44),
    ],
)
def test_a_published_loss_stands_beside_its_models_curve(tmp_path, name, loss, y):
    published = read_run(write_run(tmp_path / name), [LOSSES], min_fit=0).published
    assert published.value == loss
    assert published.y == y


def test_another_stage_has_no_published_loss(tmp_path):
    folder = write_run(tmp_path / "attack-i3d_flow-kinetics400-0a")
    assert read_run(folder, [LOSSES], min_fit=0).published is None
