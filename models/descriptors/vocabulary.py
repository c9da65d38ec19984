"""The job that learns a stream's vocabulary from training clips."""

from safetensors.numpy import save_file
from threadpoolctl import threadpool_limits

from models.descriptors.footage import read
from models.descriptors.settings import VocabularySpec
from motion.core.errors import InputError
from motion.core.files import atomic
from motion.core.job import Context, run_job
from motion.descriptors.fisher import SAMPLED_PATCHES, Vocabulary
from motion.descriptors.patches import PATCHES, describe_patches


def main(spec: VocabularySpec, context: Context) -> None:
    footage = spec.footage
    each = min(
        SAMPLED_PATCHES // len(footage.source.examples() if footage.source else footage.clips),
        PATCHES,
    )
    with threadpool_limits(context.threads):
        sample = [describe_patches(footage.stream.fields(x), each) for _, x in read(footage, {})]
        if not sample:
            raise InputError("none of the training clips could be read")
        vocabulary = Vocabulary.fit(sample, spec.seed)
    with atomic(context.output) as partial:
        save_file(vocabulary._asdict(), partial)


if __name__ == "__main__":
    run_job(VocabularySpec, main)
