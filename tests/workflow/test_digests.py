"""Edit one line in a copy of the code, and see which jobs' digests change."""

import pytest

from tests.projects import checkout, edit
from workflow.jobs import digests

JOBS = {
    "i3d": ["models.training.attack", "models.backbones.i3d"],
    "x3d": ["models.training.pretrain", "models.backbones.x3d"],
    "probe": ["models.features.probe"],
    "vectors": ["models.descriptors.vectors"],
    "text": ["models.text.bank"],
    "table": ["reports.table"],
    "figure": ["reports.figure"],
}


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return checkout(tmp_path_factory.mktemp("code"))


@pytest.mark.parametrize(
    ("file", "old", "new", "jobs"),
    [
        ("motion/datasets/spreadsheet.py", "def column_name(", "def column_name(_, ", ""),
        ("motion/datasets/names.py", '"()&;"', '"()&"', ""),
        ("motion/cli/stores.py", "describe a store", "tell of a store", ""),
        ("motion/streams/recipe.py", '"frames": 16', '"frames": 15', ""),
        ("models/core/settings.py", "attempts: PositiveInt = 8", "attempts: PositiveInt = 9", ""),
        ("models/core/settings.py", '"custom size"', '"own size"', ""),
        ("models/training/loop.py", "The one training loop.", "The loop.", ""),
        ("models/training/loop.py", "import math", "import math, os", ""),
        ("models/training/optimisers.py", "math.cos", "math.sin", "i3d x3d"),
        ("models/training/loop.py", "import math", "import cmath as math", "i3d x3d"),
        ("models/backbones/x3d.py", "architecture.depth", "2", "x3d"),
        (
            "models/training/augment.py",
            "MOST_ZOOM, MOST_SHIFT = 0.25",
            "MOST_ZOOM, MOST_SHIFT = 0.2",
            "i3d x3d",
        ),
        ("models/training/losses.py", "def class_weights(", "def class_weights(_, ", "i3d x3d"),
        ("motion/descriptors/kernels.py", "FAINTEST = 7", "FAINTEST = 8", "vectors"),
        ("motion/descriptors/fields.py", "CAMERA_SHARE = 0.4", "CAMERA_SHARE = 0.5", "vectors"),
        ("models/core/examples.py", "16**12", "16**13", "i3d x3d probe"),
        ("models/core/settings.py", 'in ("i3d", "x3d")', 'in ("i3d",)', "i3d x3d"),
        ("motion/streams/kinds.py", "mirrored[:, 0].neg_()", "mirrored[:, 1].neg_()", "i3d x3d"),
        ("motion/streams/kinds.py", "transpose(0, 2, 3, 1)", "transpose(0, 3, 2, 1)", "figure"),
        ("motion/streams/pictures.py", "99.5", "99", "figure"),
        ("motion/core/clips.py", '<= {"0", "1"}', '== {"0", "1"}', "i3d x3d table figure"),
        ("reports/render.py", "z.4f", "z.3f", "table"),
    ],
)
def test_an_edit_changes_just_the_jobs_that_run_it(copy, monkeypatch, file, old, new, jobs):
    monkeypatch.setattr(digests, "PROJECT", copy)
    text = (copy / file).read_text()
    before = {job: digests.code_digest(*modules) for job, modules in JOBS.items()}
    edit(copy / file, old, new)
    changed = [job for job, modules in JOBS.items() if digests.code_digest(*modules) != before[job]]
    (copy / file).write_text(text)
    assert changed == jobs.split()


@pytest.mark.parametrize("package", ["mine", "models"])
@pytest.mark.parametrize("file", ["PACKAGE/parts.py", "PACKAGE/__init__.py", "helpers.py"])
def test_all_that_a_users_backbone_imports_from_their_folder_counts_as_code(folder, package, file):
    (folder / package).mkdir()
    (folder / package / "__init__.py").write_text("")
    (folder / package / "net.py").write_text("import helpers, torch\nfrom . import parts")
    found = []
    for text in ("WIDTH = 1", '"""Parts."""\nWIDTH = 1  # narrow', "WIDTH = 2"):
        (folder / file.replace("PACKAGE", package)).write_text(text)
        found.append(digests.code_digest("models.training.evaluate", f"{package}.net:build"))
    assert found[0] == found[1] != found[2]
