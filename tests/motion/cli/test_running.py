"""How the commands read their arguments, and what they do with their output."""

import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from motion.cli import main
from motion.cli.app import app
from motion.cli.options import RECIPE_HELP, recipe_names
from motion.cli.running import add_command, make_app, run_app

COMMANDS = [command.callback.__name__ for command in app.registered_commands]
FLAG = re.compile(r" (-[\w-]+)")
MOTION = [sys.executable, "-m", "motion"]


@pytest.fixture
def handed_over(monkeypatch):
    """Return a function from a command line to the options that the workflow would get."""
    calls = []
    for command in ("study", "doctor", "rehearse"):
        monkeypatch.setattr(
            f"motion.cli.{command}.run_in_workflow", lambda _, options: calls.append(options)
        )

    def handed_over(line):
        main(shlex.split(line))
        return calls.pop()

    return handed_over


def app_that_raises(error):
    def fail():
        raise error

    failing = make_app()
    add_command(failing, fail, examples=[])
    return failing


@pytest.mark.parametrize(
    ("line", "option", "value"),
    [
        ("study a.csv out --sweep 0.5 1 2", "sweep", [0.5, 1, 2]),
        ("study a.csv --sweep 0.5 1 --group person out", "sweep", [0.5, 1]),
        ("study --sweep=0.5 a.csv out", "sweep", [0.5]),
        ("study --sweep 1 2 -- -a.csv out", "source", "-a.csv"),
        ("study --sensitive age a.csv --sensitive sex out", "sensitive", ["age", "sex"]),
        ("study a.csv out --strength 0", "strength", 0),
        ("study caf\udce9.csv out", "source", "caf\udce9.csv"),  # a name that is not UTF-8
        ("doctor --config a=1 'b={c: 2}' --config d=3", "config", ["a=1", "b={c: 2}", "d=3"]),
        ("doctor x.csv --config a=1 --submit y.csv", "targets", ["x.csv", "y.csv"]),
        ("doctor --configfile caf\udce9", "configfile", [Path("caf\udce9")]),
        ("rehearse --configfile a b --config c=1", "configfile", [Path("a"), Path("b")]),
        ("rehearse", "folder", Path("rehearsal")),
    ],
)
def test_options_take_several_values_and_stand_among_the_arguments(
    handed_over, line, option, value
):
    assert handed_over(line)[option] == value


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("extract videos", "Missing argument 'STORE'"),
        ("extract a b --workers 0", "0 is not a whole number from 1 up"),
        ("extract a b --max-failed 5", "5 is not a share"),
        ("extract a b --max-failed few", "few is not a share"),
        ("extract a b --backend cuda", "cuda is not one of: auto"),
        ("extract a b --sensor '[/bold]:smile:'", "[/bold]:smile: is not one of: camera"),
        ("erase store --where person", "person is not a name and a value"),
        ("erase store ann --workdir --dry-run", "'--workdir' requires an argument"),
        ("study a.csv out --sweep", "'--sweep' requires an argument"),
        ("pull a https://ann:secret@lab/b?key=secret", "https://lab/b?key=... is an address"),
        ("info a https://ann:secret@lab/b", "https://lab/b"),
        ("https://ann:secret@lab/b", "No such command 'https://lab/b'"),
    ],
)
def test_a_usage_error_is_plain_text_with_no_secret(capsys, line, message):
    with pytest.raises(SystemExit) as ended:
        main(shlex.split(line))
    shown = capsys.readouterr().err
    assert ended.value.code == 2
    assert message in shown
    assert "secret" not in shown


def test_help_lists_every_command_and_points_to_prediction(capsys):
    main(["--help"])
    words = capsys.readouterr().out.split()
    assert {*COMMANDS, "motion-predict"} <= set(words)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_help_has_examples_that_use_its_own_flags(capsys, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "200")
    main([command, "-h"])
    options, _, examples = capsys.readouterr().out.partition("Examples")
    assert f"motion {command}" in examples
    assert set(FLAG.findall(examples)) <= set(FLAG.findall(options))


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_shows_no_python_type_or_name(capsys, command):
    main([*command.split(), "--help"])
    assert (
        re.findall(r"<\w[\w\[\]]*>|\{\w+\}|\b[a-z]+_[a-z]+\b(?![=/])", capsys.readouterr().out)
        == []
    )


def test_with_no_command_the_help_is_shown(capsys):
    with pytest.raises(SystemExit) as ended:
        main([])
    assert ended.value.code == 2
    assert "motion-predict" in capsys.readouterr().out


@pytest.mark.parametrize("flag", ["--dry-run", "--dry", "--dryrun=yes", "-h"])
def test_a_flag_is_never_taken_for_a_value_even_if_it_is_mistyped(capsys, flag):
    with pytest.raises(SystemExit):
        main(["export", "store", "out", "--key", flag])
    assert "'--key' requires an argument" in capsys.readouterr().err


@pytest.mark.parametrize("command", [[], ["study"]])
def test_help_ends_quietly_when_its_reader_has_left(command):
    reading, writing = os.pipe()
    os.close(reading)
    ended = subprocess.run([*MOTION, *command, "--help"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert ended.returncode == 128 + signal.SIGPIPE
    assert ended.stderr == b""


def test_help_names_every_recipe():
    assert set(recipe_names()) <= set(re.findall(r"\w+", RECIPE_HELP))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ex", ["extract", "export"]),
        ("erase store --dry", ["--dry-run"]),
        ("extract a b --sensor th", ["thermal"]),
        ("study a b --sweep 1 2 --recipe pri", ["private"]),
    ],
)
def test_a_shell_completes_commands_flags_and_choices(capsys, monkeypatch, typed, offered):
    monkeypatch.setenv("_MOTION_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"motion {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    with pytest.raises(SystemExit, match="0"):
        main([])
    assert capsys.readouterr().out.split() == offered


def test_ctrl_c_reaches_the_entry_point():
    with pytest.raises(KeyboardInterrupt):
        run_app(app_that_raises(KeyboardInterrupt), [], "fail")


def test_a_fault_of_ours_keeps_pythons_own_traceback(capsys):
    with pytest.raises(ZeroDivisionError) as fault:
        run_app(app_that_raises(ZeroDivisionError), [], "fail")
    sys.excepthook(fault.type, fault.value, fault.tb)
    assert capsys.readouterr().err.startswith("Traceback (most recent call last):\n")


def test_help_loads_no_heavy_library():
    code = "import sys; from motion.cli import main; main(['extract', '-h']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "typer" in loaded
    assert not {"numpy", "pandas", "cv2", "av", "numba", "zarr"} & set(loaded)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_command_ends_quietly_when_its_reader_has_left(tmp_path, unbuffered):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe:
        ended = subprocess.run(
            [*MOTION, "init", tmp_path],
            stdout=pipe,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        )
    assert ended.stderr == b""
    assert ended.returncode == 128 + signal.SIGPIPE


def test_names_are_printed_in_a_terminal_that_lacks_their_letters(tmp_path):
    narrow = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert rb"/\xe9." in subprocess.check_output([*MOTION, "init", tmp_path / "é"], env=narrow)
