"""The planner imports the models' settings while the Snakefile is parsed, so they must be light."""

import subprocess
import sys

LIGHT_MODULES = [
    "models.core.examples",
    "models.core.user_code",
    "models.backbones.settings",
    "models.text.descriptions",
    "models.text.settings",
    "models.networks.settings",
    "models.training.settings",
]


def test_what_the_planner_imports_does_not_import_torch():
    script = f"import sys, {', '.join(LIGHT_MODULES)}; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
