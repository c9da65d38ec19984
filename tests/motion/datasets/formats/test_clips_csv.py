"""Hand-made clip tables."""

import shutil
import unicodedata
from pathlib import Path

import pytest

from motion import InputError
from motion.datasets.read import read_path
from tests.footage import greys, sliding, write_images
from tests.motion.datasets.helpers import touch

CLEAN = """path,label,split,start,end,skin_color
a/one.mp4,NA,train,,,1
a/two.mp4,007,test,0.5,2,
b/#3 café.mp4,None,train,,,0
"""
EXPECTED = [
    ("a/one", "NA", ("train",), {"skin_color": "1"}),
    ("a/two@0.5-2", "007", ("test",), {}),
    ("b/#3 café", "None", ("train",), {"skin_color": "0"}),
]


HEADER, BODY = CLEAN.split("\n", 1)
SAVED = {
    "clean": CLEAN,
    "excel": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "old mac": CLEAN.replace("\n", "\r"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("0.5", "0,5"),
    "tabs": CLEAN.replace(",", "\t"),
    "a separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "headings": " Path , LABEL,Split,Start,End,Skin Color\n" + BODY,
    "a title": "Our clips; path, and so on,,,\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "backslashes": CLEAN.replace("/", "\\"),
    "spaces": CLEAN.replace(",", " , "),
    "quotes": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.splitlines()),
    "short rows": CLEAN.replace("2,\n", "2\n").rstrip(),
    "two tables joined": CLEAN.replace("b/", HEADER + "\nb/"),
    "other spellings": CLEAN.replace("a/two.mp4", "./A/Two").replace("train", "Training"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
}


@pytest.fixture
def read(tmp_path):
    touch(tmp_path, "a/one.mp4", "a/one.avi", "a/two.mp4", "b/#3 café.mp4")

    def read(text):
        (tmp_path / "clips.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_path(tmp_path)

    return read


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_gives_the_same_clips_however_it_was_saved(read, text):
    clips = read(text).clips
    assert [(clip.id, clip.label, clip.splits, clip.attributes) for clip in clips] == EXPECTED
    assert all(clip.path for clip in clips)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "file,label\na/one.mp4,x\n",
            "no header.* path. The likeliest has file, label. .*--column",
        ),
        ("path,label\n", "lists no clips"),
        ("path,label,Label\n", "line 1: two columns are named label"),
        (
            "path,label\na/one.mp4,Walk\n\na/two.mp4,walk\n",
            r"line 4: the label 'walk' is spelt 'Walk' at .*line 2",
        ),
        ("path,label\na/one.mp4,sit\na/two.mp4,sit.\n", "line 3: the label 'sit.' is spelt 'sit'"),
        ("path,label\na/one.mp4,sit\na/two.mp4,\uff53it\n", "line 3: the label .* is spelt 'sit'"),
        ("path,label\na/one.mp4,#N/A\n", "line 2: the label is a spreadsheet's error"),
        ("path,label,who\na/one.mp4,x,Ann\na/two.mp4,x,ann\n", "line 3: the who 'ann'"),
        (
            "path,label\na/one.mp4,x\na/one.avi,x\n",
            "line 3: this file and line 2's would both be the clip a/one",
        ),
        ("path,label\na/one.mp4,x\na/one.mp4,y\n", "line 3: a/one is already listed on line 2"),
        ("path,label\na/one.mp4,\n", "line 2: the label is empty"),
        ("path,label\na/one.mp4,sit, then stand\n", "line 2: 3 cells under 2 headings"),
        ('path,label\na/one.mp4,"x\na/two.mp4,y\n', "line 2: a quotation mark"),
        ('path,label,note\na/one.mp4,x,"oh\na/two.mp4,y,\n', "line 2: a quotation mark"),
        ("path,label,split\na/one.mp4,x,tset\n", "line 2: the split is 'tset'"),
        ("path,label,start\na/one.mp4,x,1:90\n", "line 2: the start is '1:90', not a time"),
        ("path,label,start\na/one.mp4,x,nan\n", "not a time"),
        ("path;label;end\na/one.mp4;x;1,500\n", "decimal or thousands"),
        ("path,label,start,end\na/one.mp4,x,3,2\n", "line 2: the end, 2, is not after"),
        ("path,label,split,start\na/one.mp4,x,train,0\na/one.mp4,x,test,5\n", "line 3: .*one side"),
        ("path,label\na/one.mp4,café\n".encode("cp1252"), "line 2: this is not UTF-8"),
    ],
)
def test_what_is_ambiguous_names_the_file_the_line_and_the_cause(read, text, message):
    with pytest.raises(InputError, match=f"clips.csv.*{message}"):
        read(text)


def test_a_missing_file_is_never_taken_for_its_namesake_in_another_folder(read):
    (clip,) = read("path,label\nb/two.mp4,x\n").clips
    assert clip.id == "b/two"
    assert not clip.path


def test_a_row_may_name_an_archive_or_a_folders_last_take(read, tmp_path):
    write_images(tmp_path / "c", sliding(), "take2-{:04}.png")
    shutil.make_archive(tmp_path / "d", "gztar", tmp_path / "c")
    clips = read("path,label\nc/take2,x\nd.tar.gz,x\n").clips
    assert [clip.id for clip in clips] == ["c/take2", "d"]
    assert [len(greys(Path(clip.path))) for clip in clips] == [12, 12]
    with pytest.raises(InputError, match="is an archive"):
        read_path(tmp_path / "d.tar.gz")


def test_ids_are_relative_even_where_paths_are_not(read, tmp_path):
    assert read(f"path,label\n{tmp_path}/a/two.mp4,x\n").clips[0].id == "a/two"
    (tmp_path / "b/clips.csv").write_text("path,label\n../a/two.mp4,x\n")
    assert read_path(tmp_path / "b").clips[0].id == "a/two"
