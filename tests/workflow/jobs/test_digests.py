"""Which edits change a job's code digest, in a made-up project, and what our real jobs reach."""

import ast
from textwrap import dedent

import pytest

from tests.projects import edit
from workflow.jobs import digests, syntax
from workflow.jobs.environment import PACKAGES, PROJECT

SOURCES = {
    "models/__init__.py": "",
    "models/job.py": '''
        """The job."""

        import models.whole
        from models import tools
        from models.loop import train
        from models.metrics import all_metrics
        from models.settings import Spec
        from motion.core.plugins import find_subclasses
        from motion.kernels.flow import compute

        def main(spec: Spec):
            train(spec.steps(), tools, compute, all_metrics())
            find_subclasses("models.attackers", object)

        def unused():
            return "in the job's own module"
    ''',
    "models/loop.py": '''
        import math

        RATE = 0.1
        OTHER = 0.2
        print("on import")

        def train(*arguments):
            """The loop."""
            from .late import helper
            return math.cos(RATE), helper

        def plot():
            return OTHER

        if __name__ == "__main__":
            print("as a script")
    ''',
    "models/late.py": "def helper(): return 1\ndef other(): return 2",
    "models/whole.py": "WIDTH = 1",
    "models/tools.py": "WIDTH = 1",
    "models/backbone.py": "WIDTH = 1",
    "models/other_backbone.py": "WIDTH = 1",
    "models/settings.py": """
        class Spec:
            epochs = 1
            def steps(self): return self.per_epoch()
            def per_epoch(self): return 2
            def title(self): return 3
            def _validate(self): return 4
            def model_post_init(self): return 5

        class OtherSpec:
            epochs = 6
    """,
    "models/attackers/__init__.py": "",
    "models/attackers/body.py": "WIDTH = 1",
    "models/metrics/__init__.py": """
        from motion.core import plugins
        def all_metrics(): return plugins.find_subclasses(__name__, object)
    """,
    "models/metrics/top1.py": "from models.late_metric import SCALE\nWIDTH = 1",
    "models/late_metric.py": "SCALE = 100",
    "models/forms/__init__.py": "def all_forms(): return find_subclasses(__name__, object)",
    "models/forms/scores.py": "WIDTH = 1",
    "motion/kernels/flow.py": "def compute(): return 1",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name, source in SOURCES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(dedent(source))
    monkeypatch.setattr(digests, "PROJECT", tmp_path)
    return tmp_path


def job_digest():
    return digests.code_digest("models.job", "models.backbone")


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        pytest.param("job.py", "own module", "module", id="anything in its own module"),
        pytest.param("backbone.py", "1", "2", id="its plugin"),
        pytest.param("loop.py", "math.cos", "math.sin", id="a function that it calls"),
        pytest.param("loop.py", "0.1", "0.3", id="a constant of that"),
        pytest.param("loop.py", "import math", "import cmath as math", id="what a name imports"),
        pytest.param("loop.py", "on import", "always", id="what runs on import"),
        pytest.param("late.py", "1", "3", id="a relative import in a function"),
        pytest.param("whole.py", "1", "2", id="import module"),
        pytest.param("tools.py", "1", "2", id="from package import module"),
        pytest.param("settings.py", "1", "9", id="a setting's default"),
        pytest.param("settings.py", "2", "9", id="a method that a named method names"),
        pytest.param("settings.py", "4", "9", id="a validator"),
        pytest.param("settings.py", "5", "9", id="a method that pydantic calls"),
        pytest.param("attackers/body.py", "1", "2", id="a package that is searched by name"),
        pytest.param("metrics/top1.py", "= 1", "= 2", id="a package that searches itself"),
        pytest.param("late_metric.py", "100", "1", id="what a found module imports"),
    ],
)
def test_an_edit_to_code_that_a_job_can_run_changes_its_digest(project, file, old, new):
    before = job_digest()
    edit(project / "models" / file, old, new)
    assert job_digest() != before


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        pytest.param("models/job.py", "The job.", "A job.", id="a module's docstring"),
        pytest.param("models/loop.py", "The loop.", "A loop.", id="a function's docstring"),
        pytest.param("models/loop.py", "0.1", "(\n0.10)  # small", id="layout and comments"),
        pytest.param("models/loop.py", "import math", "import math, os", id="one more import"),
        pytest.param("models/loop.py", "0.2", "0.3", id="what only another function uses"),
        pytest.param("models/loop.py", "as a script", "alone", id="another module's script"),
        pytest.param("models/late.py", "2", "3", id="a function that is not imported"),
        pytest.param("models/settings.py", "3", "9", id="a method that no code names"),
        pytest.param("models/settings.py", "6", "9", id="other settings"),
        pytest.param("models/other_backbone.py", "1", "2", id="another job's plugin"),
        pytest.param("models/forms/scores.py", "1", "2", id="a package that it never searches"),
        pytest.param("motion/kernels/flow.py", "1", "2", id="versioned code"),
    ],
)
def test_any_other_edit_leaves_it(project, file, old, new):
    before = job_digest()
    edit(project / file, old, new)
    assert job_digest() == before


@pytest.mark.parametrize("package", ["attackers", "metrics"])
def test_a_new_file_in_a_searched_package_changes_the_digest(project, package):
    before = job_digest()
    (project / "models" / package / "new.py").write_text("WIDTH = 1")
    assert job_digest() != before


def test_each_of_our_searches_names_its_package_so_that_a_digest_can_follow_it():
    searches = []
    for package in PACKAGES:
        for path in (PROJECT / package).rglob("*.py"):
            source = path.read_text()
            if "find_subclasses(" in source:
                calls = filter(syntax.is_plugin_search, ast.walk(ast.parse(source)))
                searches += [(path, call) for call in calls]
    assert searches
    for path, call in searches:
        assert syntax.searched_package(call, "itself"), path


@pytest.mark.parametrize(
    ("job", "reached", "unreached"),
    [
        ("models.training.attack", "models.training.loop", ("reports", "models.backbones.x3d")),
        ("models.descriptors.vectors", "motion.descriptors", ("reports", "models.training.loop")),
        ("models.descriptors.vectors", "motion.kernels.histograms", ("motion.kernels.farneback",)),
        ("models.text.bank", "models.text", ("reports", "models.training.loop")),
        ("reports.jobs.table", "reports.metrics", ("models", "reports.plots")),
        ("reports.jobs.figure", "reports.plots", ("models",)),
    ],
)
def test_a_real_job_reaches_its_own_code_and_not_the_others(job, reached, unreached):
    modules = {module for module, _ in digests.reachable_code([job])}
    assert [module for module in modules if module.startswith(reached)]
    assert [module for module in modules if module.startswith((*unreached, "motion.cli"))] == []


@pytest.mark.parametrize("package", ["mine", "models"])
@pytest.mark.parametrize("file", ["PACKAGE/parts.py", "PACKAGE/__init__.py", "helpers.py"])
def test_all_that_a_users_backbone_imports_from_their_folder_counts_as_code(folder, package, file):
    (folder / package).mkdir()
    (folder / package / "__init__.py").write_text("")
    (folder / package / "net.py").write_text("import helpers, torch\nfrom . import parts")

    def digest_with(source):
        (folder / file.replace("PACKAGE", package)).write_text(source)
        return digests.code_digest("models.training.evaluate", f"{package}.net:build")

    first = digest_with("WIDTH = 1")
    assert digest_with('"""Parts."""\nWIDTH = 1  # narrow') == first
    assert digest_with("WIDTH = 2") != first
