"""A new format takes one new file."""

import sys

import pytest

import motion
from motion import InputError
from motion.datasets import formats
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.read import dataset_at, read_path
from motion.datasets.settings import DataConfig, Dataset
from tests.footage import SMALL, sliding, write_video
from tests.motion.datasets.helpers import rows, touch, write
from tests.stores import run

ANNOTATION_TOOL = """
from motion.datasets.formats.tabular import TableFormat
from motion.datasets.tables.spreadsheet import Row

MARK = "# stopwatch"


def logs_at(path):
    files = [path] if path.is_file() else sorted(path.glob("*.log"))
    return [file for file in files if file.read_bytes().startswith(MARK.encode())]


class Stopwatch(TableFormat):
    name = "stopwatch"

    @classmethod
    def recognises(cls, path):
        return bool(logs_at(path))

    def read_rows(self):
        for file in logs_at(self.source):
            _, *lines = file.read_text().splitlines()
            for number, line in enumerate(lines, 2):
                columns = ["path", "start", "end", "label", "person"]
                yield Row(file, number, dict(zip(columns, line.split())))
"""
PUBLISHER = """
from motion.datasets.downloads.lists import read_lines
from motion.datasets.downloads.search import ListFile
from motion.datasets.formats.published import PublishedFormat


def read_list(path):
    for line, (name, label) in read_lines(path, r"(\\S+) (\\S+)", example="clip class"):
        yield line, name, label


class Moves(PublishedFormat):
    name = "moves"
    layout = {
        "train": ListFile("lists/moves-train.txt", "moves-train.txt", (), ()),
        "test": ListFile("lists/moves-test.txt", "moves-test.txt", (), ()),
    }

    def read_lists(self, paths):
        return self.read_one_split(paths, read_list)
"""
LOGS = {
    "ann.log": "# stopwatch\na.mp4 0 0.5 walk Ann\na.mp4 0.5 0:01 run Ann\n",
    "bob.log": "# stopwatch\nb.mp4 0 1 walk Bob\n",
}
ANNS_CLIPS = {"a@0-0.5": "walk", "a@0.5-1": "run"}
ALL_CLIPS = ANNS_CLIPS | {"b@0-1": "walk"}


@pytest.fixture
def add_file(tmp_path, monkeypatch):
    """Put one more file into the package of formats, until the test ends."""

    def add_file(source):
        folder = write(tmp_path / "package", {"added.py": source})
        monkeypatch.setattr(formats, "__path__", [*formats.__path__, str(folder)])
        formats.all_formats.cache_clear()

    yield add_file
    sys.modules.pop(f"{formats.__name__}.added", None)
    formats.all_formats.cache_clear()


@pytest.fixture
def lab(tmp_path, add_file):
    add_file(ANNOTATION_TOOL)
    for seed, name in enumerate(["a.mp4", "b.mp4"]):
        write_video(tmp_path / "lab" / name, sliding(seed=seed))
    return write(tmp_path / "lab", LOGS)


def located(data_root, name, **keys):
    config = DataConfig(data_root=data_root, datasets={name: keys}, benchmarks={})
    return Benchmarks(config, 0, data_root / "cache").located(name)


@pytest.mark.parametrize(("source", "expected"), [(".", ALL_CLIPS), ("ann.log", ANNS_CLIPS)])
def test_extract_recognises_an_annotation_tools_file_or_folder(lab, tmp_path, source, expected):
    recipe = write(tmp_path, {"recipe.yaml": SMALL}) / "recipe.yaml"
    run("extract", lab / source, tmp_path / "store", "--recipe", recipe, "--workers", 1)
    assert motion.open_store(tmp_path / "store").ids == sorted(expected)


@pytest.mark.parametrize(("lists", "expected"), [(None, ALL_CLIPS), ("ann.log", ANNS_CLIPS)])
def test_config_takes_an_annotation_tools_name(lab, tmp_path, lists, expected):
    table = located(tmp_path, "lab", format="stopwatch", lists=lists)
    assert {clip.id: clip.label for clip in table.clips} == expected
    assert table.clips[0].attributes == {"person": "Ann"}
    assert all(clip.has_video and clip.fingerprint for clip in table.clips)


def test_rows_of_two_files_that_clash_are_both_named(lab):
    write(lab, {"copy.log": LOGS["bob.log"]})
    with pytest.raises(InputError, match=r"copy\.log, line 2: .* listed on .*bob\.log, line 2"):
        read_path(lab)


def test_a_folders_clip_table_comes_before_an_annotation_tools_files(lab):
    assert dataset_at(write(lab, {"clips.csv": ""})).format == "table"


def test_a_publishers_lists_are_recognised_and_named_in_config(tmp_path, add_file):
    add_file(PUBLISHER)
    lists = {"lists/moves-train.txt": "a.mp4 hop\n", "lists/moves-test.txt": "b.mp4 skip\n"}
    root = touch(write(tmp_path / "moves", lists), "day1/a.mp4", "day2/b.mp4")
    expected = {"day1/a": ("hop", "train", "day1/a.mp4"), "day2/b": ("skip", "test", "day2/b.mp4")}
    assert rows(read_path(root)) == expected
    assert rows(located(tmp_path, "moves", format="moves")) == expected


def test_a_name_that_is_taken_is_refused(add_file):
    add_file(PUBLISHER.replace('"moves"', '"kinetics"'))
    with pytest.raises(TypeError, match="both named 'kinetics'"):
        formats.all_formats()


def test_a_name_that_no_file_has_is_refused():
    with pytest.raises(InputError, match=r"no format 'folder'\. Did you mean 'folders'"):
        Dataset.parse({"format": "folder"}, "config")
