"""Class folders and hand-made tables."""

import csv
import io
import unicodedata

import cv2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion import InputError
from motion.datasets import spreadsheet
from motion.datasets.footage import scan
from motion.datasets.identity import with_fingerprints
from motion.datasets.read import read_path
from tests.footage import sliding, write_video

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


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name)


@pytest.fixture
def read(tmp_path):
    touch(tmp_path, "a/one.mp4", "a/one.avi", "a/two.mp4", "b/#3 café.mp4")

    def read(text):
        (tmp_path / "clips.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_path(tmp_path)

    return read


HEADER, BODY = CLEAN.split("\n", 1)
SAVED = {
    "clean": CLEAN,
    "excel": "\ufeff" + CLEAN.replace("\n", "\r\n"),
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


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_gives_the_same_clips_however_it_was_saved(read, text):
    clips = read(text).clips
    assert [clip[:4] for clip in clips] == EXPECTED
    assert all(clip.path for clip in clips)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,label\na/one.mp4,x\n", "no header"),
        ("path,label\n", "lists no clips"),
        ("path,label,Label\n", "line 1: two columns are named label"),
        (
            "path,label\na/one.mp4,Walk\n\na/two.mp4,walk\n",
            r"line 4: the label 'walk' is spelt 'Walk' at .*line 2",
        ),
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
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_what_is_ambiguous_names_the_file_the_line_and_the_cause(read, text, message):
    with pytest.raises(InputError, match=f"clips.csv.*{message}"):
        read(text)


def test_a_missing_file_is_never_taken_for_its_namesake_in_another_folder(read):
    (clip,) = read("path,label\nb/two.mp4,x\n").clips
    assert (clip.id, clip.path) == ("b/two", "")


def test_ids_are_relative_even_where_paths_are_not(read, tmp_path):
    assert read(f"path,label\n{tmp_path}/a/two.mp4,x\n").clips[0].id == "a/two"
    (tmp_path / "b/clips.csv").write_text("path,label\n../a/two.mp4,x\n")
    assert read_path(tmp_path / "b").clips[0].id == "a/two"


def test_a_table_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MOST_ROWS", 10)
    with pytest.raises(InputError, match="past the limit of 10 rows"):
        read("path,label\n" + "a,b\n" * 100)


cells = st.text(st.sampled_from("ab01 ,;\t|\"'#=é漢\\"), min_size=1).map(str.strip).filter(bool)


@given(
    st.lists(st.tuples(cells, cells), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_any_cells_survive_any_dialect(
    tmp_path_factory, rows, delimiter, ending, quoting, encoding
):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows(
        [("path", "label"), *rows]
    )
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    found = [
        (line, row["path"], row["label"])
        for line, row in spreadsheet.read_rows(path, ["path", "label"])
    ]
    assert found == [(line, *row) for line, row in enumerate(rows, 2)]


def test_class_folders_give_labels_and_what_is_not_footage_is_ignored(tmp_path):
    junk = [
        "README",
        "walk/notes.txt",
        "walk/._a.mp4",
        "walk/Thumbs.db",
        "walk/a.srt",
        "walk/a1.jpg",
        "walk/a2.jpg",
        "walk/x.npy",
        "__MACOSX/walk/a.mp4",
        ".git/b.mp4",
        "walk/c.mp4.part",
    ]
    touch(tmp_path, "walk/a.MP4", "run/b.webm", *junk)
    write_video(tmp_path / "run/odd.camera", format="mp4")
    (tmp_path / "run/frames").mkdir()
    for number, frame in enumerate(sliding(3)):
        cv2.imwrite(str(tmp_path / f"run/frames/{number}.png"), frame)
    (tmp_path / "run/loop").symlink_to(tmp_path)
    assert [clip[:2] for clip in read_path(tmp_path).clips] == [
        ("run/b", "run"),
        ("run/frames", "run"),
        ("run/odd", "run"),
        ("walk/a", "walk"),
    ]


def test_train_and_test_folders_give_the_split(tmp_path):
    touch(tmp_path, "train/walk/a.mp4", "Test/walk/a.mp4")
    assert [c[:3] for c in read_path(tmp_path).clips] == [
        ("Test/walk/a", "walk", ("test",)),
        ("train/walk/a", "walk", ("train",)),
    ]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a/x.mp4", "a/x.avi"], r"x\.avi and .*x\.mp4 would both be the clip a/x"),
        (["Walk/x.mp4", "walk/y.mp4"], "'walk' is spelt 'Walk'"),
        (["notes.txt"], "holds no videos"),
    ],
)
def test_ambiguous_folders_are_refused(tmp_path, names, message):
    touch(tmp_path, *names)
    with pytest.raises(InputError, match=message):
        read_path(tmp_path)


def test_a_file_name_that_is_not_utf8_still_gets_an_id(tmp_path):
    (tmp_path / "caf\udce9.mp4").touch()
    assert list(scan(tmp_path)) == ["caf\\xe9"]


def test_a_video_is_known_by_its_content_and_not_by_its_time_or_place(tmp_path):
    def fingerprint(root):
        return with_fingerprints(read_path(root).clips, (), tmp_path / "known.json")[0].fingerprint

    touch(tmp_path, "here/a.mp4")
    first = fingerprint(tmp_path / "here")
    there = (tmp_path / "here").rename(tmp_path / "there")
    (there / "a.mp4").touch()
    assert fingerprint(there) == first
    (there / "a.mp4").write_text("other bytes")
    assert fingerprint(there) != first
