import pytest

from motion.cli import predict_main
from tests.saved import write_model


@pytest.fixture
def predict(tmp_path, capsys):
    """Run `motion-predict` with a small model, and return what it prints and what it logs."""

    def run(*arguments, **model_changes):
        model = write_model(tmp_path / "model", **model_changes)
        predict_main([str(model), *map(str, arguments)])
        return capsys.readouterr()

    return run
