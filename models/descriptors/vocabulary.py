"""The job that learns a stream's vocabulary for each fold, from that fold's training clips."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from threadpoolctl import threadpool_limits

from models.descriptors.settings import VocabularySpec
from models.features.reading import read_stream
from motion.core.errors import InputError
from motion.core.files import atomic
from motion.core.job import Context, run_job
from motion.descriptors.fisher import SAMPLED_PATCHES, Vocabulary
from motion.descriptors.patches import PATCHES, Patches, describe_patches


def sample_patches(spec: VocabularySpec) -> list[list[Patches]]:
    """Return, for each fold, an equal number of patches from each of its readable clips.

    A clip is read once. Folds that take as many patches of it share them.
    """
    stream_source = spec.stream_source
    positions = {clip_id: position for position, clip_id in enumerate(stream_source.ids())}
    samples: list[list[Patches]] = [[] for _ in spec.folds]
    for clip_id, stored in read_stream(stream_source, skipped={}):
        fields = stream_source.stream.fields(stored)
        by_count: dict[int, Patches] = {}
        for fold, sample in zip(spec.folds, samples, strict=True):
            if positions[clip_id] in fold:
                count = min(SAMPLED_PATCHES // len(fold), PATCHES)
                if count not in by_count:
                    by_count[count] = describe_patches(fields, count)
                sample.append(by_count[count])
    return samples


def load_vocabularies(path: Path) -> list[Vocabulary]:
    """Read this job's file, in which each array's first axis runs over the folds."""
    arrays = load_file(path)
    fields = [arrays[name] for name in Vocabulary._fields]
    return [Vocabulary(*of_fold) for of_fold in zip(*fields, strict=True)]


def main(spec: VocabularySpec, context: Context) -> None:
    """Fit each fold's vocabulary, and save them in one file."""
    with threadpool_limits(context.threads):
        samples = sample_patches(spec)
        if not all(samples):
            raise InputError("none of the training clips could be read")
        vocabularies = [Vocabulary.fit(sample, spec.seed) for sample in samples]
    arrays = {
        name: np.stack([getattr(vocabulary, name) for vocabulary in vocabularies])
        for name in Vocabulary._fields
    }
    with atomic(context.output) as partial:
        save_file(arrays, partial)


if __name__ == "__main__":
    run_job(VocabularySpec, main)
