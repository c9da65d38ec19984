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
# Tells apart addresses that differ only in their secrets.
_NUMBER_SUFFIX = re.compile(r"\?address=\d+$")
_QUOTED_ADDRESS = re.compile(r'(?<=")\w+://(?:[^"\\]|\\.)*(?=")')


def without_credentials(config: dict[str, Any]) -> dict[str, Any]:
    """Return config with each address in its public form, and remember the whole ones.

    Keys may be dotted, as those of a table's `set` are.
    """
    whole_addresses: dict[str, str] = {}

    def visit(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: visit(inner, str(name)) for name, inner in value.items()}
        takes_address = key.split(".")[-1] in _ADDRESS_KEYS
        if takes_address and isinstance(value, str) and "://" in value:
            return _assign_public_form(value, whole_addresses)
        return value

    public_config = visit(config)
    remember({public: whole for public, whole in whole_addresses.items() if public != whole})
    return dict(public_config)


def _assign_public_form(address: str, whole_addresses: dict[str, str]) -> str:
    """Return a public form that stands for this address alone, and add it to `whole_addresses`."""
    public = public_address(address)
    is_public_already = _NUMBER_SUFFIX.sub("", address) == public
    if is_public_already:
        whole_addresses.setdefault(address, with_secrets(address))
        return address
    candidate = public
    number = 1
    while candidate in whole_addresses and whole_addresses[candidate] != address:
        number += 1
        candidate = f"{public}?address={number}"
    whole_addresses[candidate] = address
    return candidate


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
    """Change a list of words in place, so that each remembered address has its public form."""
    longest_first = sorted(remembered().items(), key=lambda pair: -len(pair[1]))
    for public, whole in longest_first:
        words[:] = [word.replace(whole, public) for word in words]


def remove_written_credentials(plan: sqlite3.Connection) -> None:
    """Take the secrets out of what an earlier release wrote in this folder. Nothing then reruns.

    Args:
        plan: The folder's open plan, whose rows are cleaned too.
    """
    if layout.is_a_study(Path()):
        options = read_yaml(layout.STUDY_OPTIONS)
        if options and without_credentials(options) != options:
            write_study_options(options)
    for spec in layout.SPECS.glob("*/**/*.json"):
        _rewrite(spec, _clean_json)
    for record in layout.RUNS.glob("**/run.json"):
        _rewrite(record, _clean_json)
    for log in {*layout.JOB_LOGS.glob("*/**/*.log"), *layout.snakemake_logs(Path())}:
        _rewrite(log, censor)
    with plan:
        rows = plan.execute("select key, text from plan where text like '%://%'").fetchall()
        for key, text in rows:
            plan.execute("replace into plan values (?, ?)", (key, _clean_json(text)))
    plan.execute("vacuum")  # free pages hold earlier rows


def _clean_json(text: str) -> str:
    return _QUOTED_ADDRESS.sub(lambda found: public_address(found[0]), text)


def _rewrite(path: Path, change: Callable[[str], str]) -> None:
    """Change a file's text, and keep its time, by which Snakemake decides what reruns."""
    before = path.read_bytes()
    if b":/" not in before:
        return
    text = before.decode(errors="surrogateescape")
    after = change(text).encode(errors="surrogateescape")
    if after != before:
        status = path.stat()
        with atomic(path) as partial:
            partial.write_bytes(after)
            os.utime(partial, ns=(status.st_atime_ns, status.st_mtime_ns))
