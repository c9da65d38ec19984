"""The job that learns a stream's vocabulary from training clips."""

from safetensors.numpy import save_file
from threadpoolctl import threadpool_limits

from models.descriptors.settings import VocabularySpec
from models.features.reading import read_stream
from motion.core.errors import InputError
from motion.core.files import atomic
from motion.core.job import Context, run_job
from motion.descriptors.fisher import SAMPLED_PATCHES, Vocabulary
from motion.descriptors.patches import PATCHES, describe_patches


def main(spec: VocabularySpec, context: Context) -> None:
    """Fit a vocabulary to an equal number of patches from each clip, and save it."""
    stream_source = spec.stream_source
    n_clips = (
        len(stream_source.source.examples()) if stream_source.source else len(stream_source.clips)
    )
    patches_per_clip = min(SAMPLED_PATCHES // n_clips, PATCHES)
    patches = []
    with threadpool_limits(context.threads):
        for _, stored in read_stream(stream_source, skipped={}):
            fields = stream_source.stream.fields(stored)
            patches.append(describe_patches(fields, patches_per_clip))
        if not patches:
            raise InputError("none of the training clips could be read")
        vocabulary = Vocabulary.fit(patches, spec.seed)
    with atomic(context.output) as partial:
        save_file(vocabulary._asdict(), partial)


if __name__ == "__main__":
    run_job(VocabularySpec, main)
