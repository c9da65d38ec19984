"""Seal one stream: fold its journal into a new manifest, which says what readers see."""

import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from motion.core.clips import STORED, Clip
from motion.core.errors import InputError, a_few
from motion.store.format.manifest import NOT_FOUND, ONLY_OTHER_RECIPES, Manifest
from motion.store.format.paths import ANY_SHARD, WORK, shard_number
from motion.store.format.shards import CLIPS_PER_SHARD
from motion.store.records.journal import clear_journal, find_intact_rows, read_journal, read_state
from motion.store.writing.locks import lock_for_stream
from motion.store.writing.publish import publish_stream
from motion.streams.kinds import Stream

ABANDONED_SECONDS = 24 * 3600  # an unfinished shard that is older has no writer any more


def seal(
    store: Path, stream: Stream, clips: Sequence[Clip], others: Collection[str] = ()
) -> dict[str, str]:
    """Seal one stream, and leave the store's other streams and its tables as they are.

    Args:
        store: The store's folder.
        stream: The stream.
        clips: The clips to list. Each has been appended or skipped, or has no video.
        others: The ids of the clips that it listed before, and that stay.

    Returns:
        Why each of the `clips` that was skipped could not be extracted, by id.
    """
    with lock_for_stream(store, stream):
        manifest = build_manifest(store, stream, read_state(store, stream.name), clips, others)
        publish_stream(store, stream, manifest)
        tidy_stream(store, stream.name, manifest)
    return {clip.id: manifest.skipped[clip.id] for clip in clips if clip.id in manifest.skipped}


def build_manifest(
    store: Path, stream: Stream, state: Manifest, clips: Sequence[Clip], others: Collection[str]
) -> Manifest:
    """Return the manifest that `seal` would publish. The caller holds the store's lock.

    `state` is the stream's present one. The other arguments are those of `seal`.

    Raises:
        InputError: A clip with a video was neither appended nor skipped.
    """
    intact_rows = find_intact_rows(store, stream, state)
    reasons = dict(state.skipped)
    for entry in read_journal(store, stream.name):
        reasons |= entry.skipped

    rows = {clip_id: row for clip_id, row in state.rows.items() if clip_id in others}
    skipped = {clip_id: reason for clip_id, reason in state.skipped.items() if clip_id in others}
    for clip in clips:
        rows.pop(clip.id, None)
        skipped.pop(clip.id, None)
        key = (clip.id, clip.fingerprint)
        if clip.path == STORED and clip.id in state.rows:  # with no video, any version is the one
            key = state.clip_in_row(state.rows[clip.id]) or key
        if key in intact_rows:
            rows[clip.id] = intact_rows[key]
        elif not clip.has_video:
            skipped[clip.id] = ONLY_OTHER_RECIPES if clip.path == STORED else NOT_FOUND
        elif clip.id in reasons:
            skipped[clip.id] = reasons[clip.id]
    lacking = [clip.id for clip in clips if clip.id not in rows and clip.id not in skipped]
    if lacking:
        raise InputError(f"{store / stream.name} lacks {a_few(lacking)}. Extract again.")

    # A lost shard that other clips need stays listed, so that reading them is an error.
    numbers = {row // CLIPS_PER_SHARD for row in [*intact_rows.values(), *rows.values()]}
    shards = {number: state.shards[number] for number in sorted(numbers)}
    return Manifest(shards=shards, rows=dict(sorted(rows.items())), skipped=skipped)


def revise_manifest(
    store: Path,
    stream: Stream,
    state: Manifest,
    fingerprints: Mapping[str, str],
    leaving: Collection[str],
) -> Manifest | None:
    """Make a stream that was not extracted again agree with those that were.

    It stops listing old footage. If it happens to hold a clip's present footage, it lists that.

    Args:
        store: The store's folder.
        stream: The stream.
        state: Its present state.
        fingerprints: The footage that some clips have now, by id.
        leaving: The ids that leave the store.

    Returns:
        Its new manifest, or None if nothing changes.
    """
    rows = {}
    for clip_id, fingerprint in state.current_clips():
        is_replaced = fingerprints.get(clip_id, fingerprint) != fingerprint
        if clip_id not in leaving and not is_replaced:
            rows[clip_id] = state.rows[clip_id]
    for (clip_id, fingerprint), row in find_intact_rows(store, stream, state).items():
        if fingerprints.get(clip_id) == fingerprint:
            rows.setdefault(clip_id, row)
    skipped = {
        clip_id: reason
        for clip_id, reason in state.skipped.items()
        if clip_id not in leaving and clip_id not in rows
    }
    if rows == state.rows and skipped == state.skipped:
        return None
    return Manifest(shards=state.shards, rows=dict(sorted(rows.items())), skipped=skipped)


def tidy_stream(store: Path, stream_name: str, manifest: Manifest) -> None:
    """Remove a stream's journal, the shards that its new `manifest` lacks, and abandoned ones.

    The caller holds the store's lock.
    """
    clear_journal(store, stream_name)
    for path in (store / WORK).glob("*.partial"):
        with suppress(FileNotFoundError):  # its writer has just ended
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                path.unlink()
    # These were replaced by an erasure, or their writer was killed before its journal entry.
    for path in (store / stream_name).glob(ANY_SHARD):
        if shard_number(path) not in manifest.shards:
            path.unlink()
