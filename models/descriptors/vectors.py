"""The job that caches the Fisher vectors of a batch of clips."""

from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits

from models.descriptors.footage import read
from models.descriptors.settings import VectorsSpec
from models.features.files import save_features
from motion.core.job import Context, run_job
from motion.descriptors.fisher import Vocabulary
from motion.descriptors.patches import describe_patches
from motion.extraction.run import check_failures


def main(spec: VectorsSpec, context: Context) -> None:
    vocabulary, skipped = Vocabulary(**load_file(spec.vocabulary)), dict[str, str]()
    with threadpool_limits(context.threads):
        vectors = {
            name: vocabulary.encode(describe_patches(spec.footage.stream.fields(stored)))
            for name, stored in read(spec.footage, skipped)
        }
    check_failures(skipped, len(vectors) + len(skipped), spec.max_failed, "extraction.max_failed")
    save_features(context.output, vectors, skipped)
    print(f"saved the vectors of {len(vectors):,} clips")


if __name__ == "__main__":
    run_job(VectorsSpec, main)
