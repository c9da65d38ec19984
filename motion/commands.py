"""What each subcommand of `motion` does. `cli` gives them their arguments."""

import re
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

from motion.addresses import censored
from motion.clips import Clip
from motion.datasets.footage import with_fingerprints
from motion.datasets.read import read_path
from motion.datasets.spreadsheet import column_name
from motion.datasets.table import summary
from motion.errors import InputError, a_few
from motion.extraction import run
from motion.files import read_text, to_json, write_text
from motion.framing import Sensor
from motion.interrupts import interrupts_held
from motion.pictures import write_animation
from motion.recipe import Backend, load_recipe
from motion.store import export as exporting
from motion.store import pull as pulling
from motion.store.erased import erased_among
from motion.store.manifest import OWN_VIEW, ROOT
from motion.store.reader import (
    StreamReader,
    extraction_warnings,
    one_recipe,
    read_contents,
    read_side_table,
)
from motion.store.repair import set_damaged_aside
from motion.store.tables import listed_ids, write_side_table
from motion.store.verify import faults
from motion.store.writer import read_state, seal
from motion.streams import Kind, Stream
from motion.withdrawal import withdraw

CONFIG = Path(__file__).parents[1] / "config"
# Each file of a new working folder, and where it lies in `config/`.
STARTER = {
    "Snakefile": "starter/Snakefile",
    "config.yaml": "config.yaml",
    "slurm/config.yaml": "slurm/config.yaml",
}
NOT_ANONYMOUS = (
    "this export is not anonymous: flow and MHI can name the people in them. "
    "Measure that with `motion study`, and lower it with --protect."
)


def extract(
    videos: Path,
    store: Path,
    recipe: str,
    sensor: Sensor | None,
    strength: float | None,
    keep: list[str],
    workers: int,
    backend: Backend,
    max_failed: float,
    add: bool,
) -> None:
    streams = list(load_recipe(recipe).of_sensor(sensor).at_strength(strength).streams().values())
    table = read_path(videos, keep)
    for note in table.notes:
        print(f"note: {note}.", file=sys.stderr)
    clips = with_fingerprints(table.clips)
    if back := set(erased_among(store, clips)):
        _warning(f"left out {len(back):,} clip(s) that were erased: {a_few(sorted(back))}")
        clips = [clip for clip in clips if clip.id not in back]
    found = [clip for clip in clips if clip.path]
    if not found:
        names = a_few(clip.id for clip in clips)
        raise InputError(f"none of the clips that {videos} lists was found: {names}")
    for stream in streams:
        set_damaged_aside(store, stream)
    run.extract(found, store, streams, workers=workers, backend=backend)
    skipped: dict[str, str] = {}
    others = _kept_clips(store, streams, clips, add)
    for stream in streams:
        skipped |= seal(store, stream, clips, None if add else ())
    write_side_table(store, OWN_VIEW, table.classes, clips, add)
    _warn(store, streams)
    kept = f", beside {len(others):,} that it had" if others else ""
    print(f"{store}: {len(clips) - len(skipped):,} clips, {len(skipped):,} skipped{kept}")
    run.check_failures(skipped, len(clips), max_failed, "--max-failed")


def _kept_clips(store: Path, streams: list[Stream], clips: list[Clip], add: bool) -> set[str]:
    """Return the store's other clips that are to stay listed, and warn of those that do not."""
    states, new = [read_state(store, x.name) for x in streams], {c.id: c.fingerprint for c in clips}
    others = listed_ids(store, states) - set(new)
    if others and not add:
        _warning(
            f"{len(others):,} clip(s) are not among these, so the store no longer lists them: "
            f"{a_few(sorted(others))}. To have both, extract those again with --add, which decodes "
            "nothing. To destroy them, use `motion erase --unlisted`."
        )
        return set()
    held = filter(None, (state.occupant(row) for state in states for row in state.rows.values()))
    if add and (taken := sorted({name for name, old in held if new.get(name, old) != old})):
        _warning(f"{len(taken):,} clip(s) replace others of the same id: {a_few(taken)}")
    return others


def _warning(text: str) -> None:
    print(f"warning: {text}", file=sys.stderr)


def _warn(store: Path, streams: list[Stream]) -> None:
    """Repeat what extraction found, and say if protected flow lies beside other streams."""
    warnings = extraction_warnings(StreamReader(store, stream) for stream in streams)
    held = read_contents(store).streams.values()
    if any(x.protected for x in streams) and len(held) > 1:
        warnings.append(f"{store} holds other streams too. Export this one alone, with --recipe.")
    for warning in warnings:
        _warning(warning)


def _require_workflow() -> None:
    if not (CONFIG / STARTER["Snakefile"]).exists():
        raise InputError("this command needs the workflow, which the light install leaves out")


def study(**options: Any) -> None:
    _in_workflow("workflow.command", options)


def doctor(**options: Any) -> None:
    _in_workflow("workflow.doctor", options)


def rehearse(**options: Any) -> None:
    _in_workflow("workflow.rehearsal", options)


def _in_workflow(module: str, options: dict[str, Any]) -> None:
    """The workflow runs in a process of its own, which is left to clean up after an interrupt."""
    _require_workflow()
    with interrupts_held():
        child = subprocess.Popen([sys.executable, "-P", "-m", module, to_json(options)])
        handlers = {
            number: signal.signal(number, lambda *_: child.send_signal(signal.SIGINT))
            for number in (signal.SIGINT, signal.SIGTERM)
        }
    status = child.wait()
    for number, handler in handlers.items():
        signal.signal(number, handler)
    if status:
        sys.exit(status if status > 0 else 128 - status)


def info(path: str) -> None:
    if "://" not in path and not Path(path, ROOT).exists():
        print(*summary(read_path(Path(path))), sep="\n")
        return
    contents = read_contents(path)
    print(f"a {contents.holds} store, format {contents.format}")
    for name, stream in contents.streams.items():
        reader = StreamReader(path, stream)
        settings = stream.model_dump(mode="json", exclude={"kind"})
        size = sum(shard.bytes for shard in reader.manifest.shards.values()) / 1e6
        print(
            f"{name}: {len(reader.rows):,} clips, {len(reader.skipped):,} skipped, {size:,.1f} MB"
        )
        print("  " + ", ".join(f"{key} {value}" for key, value in settings.items()))
        for warning in extraction_warnings([reader]):
            print(f"  warning: {warning}")
        for clip, reason in reader.skipped.items():
            print(f"  skipped {clip}: {reason}")
    for view in contents.tables:
        table = read_side_table(path, view)
        columns = sorted({column for row in table.clips.values() for column in row.attributes})
        print(
            f"view {view}: {len(table.clips):,} clips of {len(table.classes):,} classes;",
            f"attributes: {', '.join(columns) or 'none'}",
        )


def verify(store: str) -> None:
    found = 0
    for fault in faults(store):
        print(fault)
        found += 1
    if found:
        raise InputError(f"{store} has {found:,} fault(s). Pull or extract again to repair them.")
    print(f"{censored(store)} is whole")


def pull(source: str, target: Path, recipe: str | None) -> None:
    print(f"{target} is up to date: fetched {pulling.pull(source, target, recipe):,} shard(s)")


def export(
    store: str,
    target: Path,
    recipe: str | None,
    flow_only: bool,
    protect: bool,
    strength: float | None,
    clips: Path | None,
    label: list[str],
    view: str | None,
    drop: list[str],
    pseudonymise: list[str],
    replace_ids: bool,
    key: Path | None,
) -> None:
    if key and not (replace_ids or pseudonymise):
        raise InputError("--key goes with --replace-ids or --pseudonymise")
    if strength is not None and not protect:
        raise InputError("--strength goes with --protect")
    ids = _listed_in(clips) if clips else None
    drop, coded = (
        [column_name(name) for text in texts for name in text.split(",")]
        for texts in (drop, pseudonymise)
    )
    only: Kind | None = "flow" if flow_only or protect else None
    choice = exporting.Choice(
        recipe, only, ids, label, view, drop, replace_ids, key, coded, protect, strength
    )
    print(f"{target}: {exporting.export(store, target, choice):,} clips")
    contents = read_contents(target)
    streams = list(contents.streams.values())
    if all(stream.protected for stream in streams):
        _warn(target, streams)
    else:
        _warning(NOT_ANONYMOUS)
    rows = (row for view in contents.tables for row in read_side_table(target, view).clips.values())
    kept = sorted({column for row in rows for column in row.attributes} - set(coded))
    if (protect or replace_ids or coded) and (kept := ["the ids"] * (not replace_ids) + kept):
        print(
            f"note: these leave as they are, and may name people: {', '.join(kept)}.",
            file=sys.stderr,
        )


def erase(
    store: Path,
    ids: list[str],
    clips: Path | None,
    where: list[tuple[str, str]],
    unlisted: bool,
    workdir: list[Path],
    dry_run: bool,
) -> None:
    names = {*ids, *(_listed_in(clips) if clips else ())}
    if not (names or where or unlisted or dry_run):
        raise InputError("name what to erase: a CLIP, --clips, --where or --unlisted")
    values = [(column_name(column), value) for column, value in where]
    for line in withdraw(store, names, values, unlisted, workdir, dry_run):
        print(line)


def _listed_in(file: Path) -> set[str]:
    return {line.strip() for line in read_text(file).split("\n")} - {""}


def show(store: str, clip: str, output: Path | None, recipe: str | None) -> None:
    panels = [s.draw(StreamReader(store, s).read(clip)) for s in one_recipe(store, recipe)]
    output = output or Path(re.sub(r"[^\w@.-]+", "_", clip).lstrip(".-") + ".gif")
    write_animation(output, panels)
    print(f"wrote {output}")


def init(folder: Path) -> None:
    _require_workflow()
    if taken := [folder / name for name in STARTER if (folder / name).exists()]:
        raise InputError(f"{taken[0]} exists already. Name another folder.")
    for name, source in STARTER.items():
        write_text(folder / name, read_text(CONFIG / source))
    (folder / "tables").mkdir(exist_ok=True)
    print(f"made {folder}. There, run: snakemake --cores all results/table4.csv")
