"""Measure what an export's secret and its attack do, on a store of raw flow with a person column.

python -m benchmarks.sharing STORE
"""

import argparse
import secrets
from collections.abc import Sequence

import numpy as np

from motion.core.clips import Clip
from motion.descriptors.patches import describe_patches
from motion.sharing.attack import Finding, attack, vocabulary_of
from motion.sharing.choice import Choice
from motion.sharing.source import Source
from motion.sharing.streams import Copy, chosen_copies

QUERIES = 90  # videos that an outsider looks for
TRIES = 4  # secrets of their own, with which they protect each


def found_by_likeness(copy: Copy, ids: list[str]) -> float:
    """Return the share of videos whose own row is the nearest, by the cosine of Fisher vectors."""
    rng = np.random.default_rng(0)
    stream = copy.stream
    vocabulary = vocabulary_of(copy, rng.permutation(ids).tolist())

    def vector(stored: np.ndarray) -> np.ndarray:
        return vocabulary.encode(describe_patches(stream.fields(stored))).ravel().astype(np.float32)

    rows = np.stack([vector(copy.read(name)) for name in ids])
    mean = rows.mean(axis=0)
    rows -= mean
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    found = []
    for number in rng.permutation(len(ids))[:QUERIES]:
        raw = copy.reader.read(ids[number])
        tries = [stream.from_source(raw, secrets.token_bytes())[0] for _ in range(TRIES)]
        query = np.mean([vector(stored) for stored in tries], axis=0) - mean
        found.append(np.argmax(rows @ query) == number)
    return float(np.mean(found))


def named(copies: Sequence[Copy], clips: Sequence[Clip], column: str) -> str:
    result = attack(copies, clips, column)
    if not isinstance(result, Finding):
        return f"not tested: {result.reason}"
    return f"{result.accuracy:.1%} named (chance {result.chance:.1%}, p = {result.p_value:.3f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store")
    parser.add_argument("--person", default="person")
    parser.add_argument("--strengths", type=float, nargs="+", default=[1, 2, 3])
    options = parser.parse_args()
    source = Source(options.store)
    copies = []
    for strength in options.strengths:
        (copy,) = chosen_copies(source, Choice(strength=strength), dry_run=True)
        ids = sorted(set(source.clips) & set(copy.reader.rows))
        clips = [source.clips[name] for name in ids]
        print(f"strength {strength:g}: {named([copy], clips, options.person)}")
        print(f"  {found_by_likeness(copy, ids):.1%} of videos found among {len(ids):,} rows")
        copies.append(copy)
    print(f"all strengths together: {named(copies, clips, options.person)}")


if __name__ == "__main__":
    main()
