"""Where a user's code is looked for."""

from pathlib import Path

import models
from models.core.user_code import find_source_root

PROJECT = Path(models.__file__).resolve().parents[1]


def test_our_modules_are_found_in_the_project_from_any_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_source_root("models.backbones.i3d", entry="mine") == PROJECT


def test_a_working_folder_with_a_package_of_our_name_is_searched_for_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    (tmp_path / "models/mine.py").touch()
    assert find_source_root("models.mine", entry="models.mine") == Path.cwd()
