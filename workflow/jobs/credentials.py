"""Take the passwords and tokens off config's addresses, so that no plan, log or result has them.

Each Snakemake process loads config, on a cluster too, and hands them on to its jobs.
"""

import json
import os
import re
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from motion.core import layout
from motion.core.addresses import censor, public_address, remember, remembered, with_secrets
from motion.core.files import atomic, read_json, read_yaml, write_text

# The one file that holds a secret. `motion study` writes it, since its address is in no config.
PRIVATE_FILE = Path("credentials.json")
_ADDRESS_KEYS = ("store", "endpoint")
# Tells apart addresses that differ only in what is taken off.
_NUMBER = re.compile(r"\?address=\d+$")
_QUOTED_ADDRESS = re.compile(r'(?<=")\w+://(?:[^"\\]|\\.)*(?=")')


def without_credentials(config: dict[str, Any]) -> dict[str, Any]:
    """Return config with each address in its public form, and remember the whole ones.

    Keys may be dotted, as those of a table's `set` are.
    """
    whole: dict[str, str] = {}

    def take_off(address: str) -> str:
        public = public_address(address)
        if _NUMBER.sub("", address) == public:
            whole.setdefault(address, with_secrets(address))
            return address
        name, number = public, 1
        while whole.setdefault(name, address) != address:
            number += 1
            name = f"{public}?address={number}"
        return name

    def visit(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: visit(each, str(name)) for name, each in value.items()}
        is_address = isinstance(value, str) and "://" in value
        return take_off(value) if is_address and key.split(".")[-1] in _ADDRESS_KEYS else value

    public_config = visit(config)
    remember({name: address for name, address in whole.items() if name != address})
    return dict(public_config)


def read_private_file() -> None:
    """Remember the address that `motion study` has kept in this folder, if any."""
    if PRIVATE_FILE.is_file() and layout.is_a_study(Path()):
        remember(read_json(PRIVATE_FILE))


def write_study_options(options: dict[str, Any]) -> None:
    """Write a study's options for anyone to read, and their secrets for the owner alone."""
    options = without_credentials(options)
    stores = [dataset.get("store") for dataset in options["datasets"].values()]
    secrets = {public: whole for public, whole in remembered().items() if public in stores}
    if secrets:
        with atomic(PRIVATE_FILE, mode=0o600) as partial:
            partial.write_text(json.dumps(secrets, indent=1))
    else:
        PRIVATE_FILE.unlink(missing_ok=True)
    text = yaml.safe_dump(options, allow_unicode=True)
    write_text(layout.STUDY_OPTIONS, layout.STUDY_HEADER + text)


def hide_in_command_line(words: list[str]) -> None:
    """Put each remembered address among some words in its public form."""
    longest_first = sorted(remembered().items(), key=lambda pair: -len(pair[1]))
    for public, whole in longest_first:
        words[:] = [word.replace(whole, public) for word in words]


def remove_written_credentials(plan: sqlite3.Connection) -> None:
    """Take the secrets out of what an earlier release wrote in this folder. Nothing then reruns."""
    if layout.is_a_study(Path()):
        options = read_yaml(layout.STUDY_OPTIONS)
        if options and without_credentials(options) != options:
            write_study_options(options)
    for spec in layout.SPECS.glob("*/**/*.json"):
        _rewrite(spec, _in_json)
    for record in layout.RUNS.glob("**/run.json"):
        _rewrite(record, _in_json)
    for log in {*layout.JOB_LOGS.glob("*/**/*.log"), *layout.snakemake_logs(Path())}:
        _rewrite(log, censor)
    with plan:
        rows = plan.execute("select key, text from plan where text like '%://%'").fetchall()
        plan.executemany("replace into plan values (?, ?)", ((k, _in_json(x)) for k, x in rows))
    plan.execute("vacuum")  # free pages hold earlier rows


def _in_json(text: str) -> str:
    return _QUOTED_ADDRESS.sub(lambda found: public_address(found[0]), text)


def _rewrite(path: Path, change: Callable[[str], str]) -> None:
    """Change a file's text, and keep its time, by which Snakemake decides what reruns."""
    before = path.read_bytes()
    if b":/" not in before:
        return
    after = change(before.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    if after != before:
        status = path.stat()
        with atomic(path) as partial:
            partial.write_bytes(after)
            os.utime(partial, ns=(status.st_atime_ns, status.st_mtime_ns))
