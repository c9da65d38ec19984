"""Measure what an export's secret and its attack do, on a store of raw flow with a person column.

python -m benchmarks.sharing STORE
"""

import argparse
import secrets
from collections.abc import Sequence

import numpy as np

from motion.core.clips import Clip
from motion.descriptors.patches import describe_patches
from motion.sharing.attack import Untested, attack_export, fit_vocabulary
from motion.sharing.options import ExportOptions
from motion.sharing.source import SourceStore
from motion.sharing.streams import StreamCopy, choose_copies

N_QUERIES = 90  # videos that an outsider looks for
N_TRIES = 4  # secrets that the outsider makes up, to protect each video with


def share_found(copy: StreamCopy, ids: list[str]) -> float:
    """Return the share of videos whose own row is the nearest, by the cosine of Fisher vectors."""
    rng = np.random.default_rng(0)
    stream = copy.stream
    vocabulary = fit_vocabulary(copy, rng.permutation(ids).tolist())

    def vector(stored: np.ndarray) -> np.ndarray:
        patches = describe_patches(stream.fields(stored))
        return vocabulary.encode(patches).ravel().astype(np.float32)

    rows = np.stack([vector(copy.read(clip_id)) for clip_id in ids])
    mean = rows.mean(axis=0)
    rows -= mean
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    found = []
    for number in rng.permutation(len(ids))[:N_QUERIES]:
        raw = copy.reader.read(ids[number])
        tries = [stream.from_source(raw, secrets.token_bytes())[0] for _ in range(N_TRIES)]
        query = np.mean([vector(stored) for stored in tries], axis=0) - mean
        found.append(np.argmax(rows @ query) == number)
    return float(np.mean(found))


def describe_attack(copies: Sequence[StreamCopy], clips: Sequence[Clip], column: str) -> str:
    """Run an export's attack, and return its result as a line."""
    result = attack_export(copies, clips, column)
    if isinstance(result, Untested):
        return f"not tested: {result.reason}"
    return f"{result.accuracy:.1%} named (chance {result.chance:.1%}, p = {result.p_value:.3f})"


def main() -> None:
    """Print the figures of each strength, and of all together."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store")
    parser.add_argument("--person", default="person")
    parser.add_argument("--strengths", type=float, nargs="+", default=[1, 2, 3])
    options = parser.parse_args()
    source = SourceStore(options.store)
    copies = []
    for strength in options.strengths:
        (copy,) = choose_copies(source, ExportOptions(strength=strength), dry_run=True)
        ids = sorted(set(source.clips) & set(copy.reader.rows))
        clips = [source.clips[clip_id] for clip_id in ids]
        print(f"strength {strength:g}: {describe_attack([copy], clips, options.person)}")
        print(f"  {share_found(copy, ids):.1%} of videos found among {len(ids):,} rows")
        copies.append(copy)
    print(f"all strengths together: {describe_attack(copies, clips, options.person)}")


if __name__ == "__main__":
    main()
