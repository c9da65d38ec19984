"""The job that caches the Fisher vectors of a batch of clips."""

from threadpoolctl import threadpool_limits

from models.descriptors.settings import VectorsSpec
from models.descriptors.vocabulary import load_vocabularies
from models.features.files import save_features
from models.features.reading import read_stream
from motion.core.job import Context, run_job
from motion.core.messages import log
from motion.descriptors.patches import describe_patches
from motion.extraction.run import check_failures


def main(spec: VectorsSpec, context: Context) -> None:
    """Encode each clip's patches with each vocabulary, and save the vectors in one file."""
    vocabularies = load_vocabularies(spec.vocabularies)
    vectors = {}
    n_encoded = 0
    skipped: dict[str, str] = {}
    with threadpool_limits(context.threads):
        for clip_id, stored in read_stream(spec.stream_source, skipped):
            patches = describe_patches(spec.stream_source.stream.fields(stored))
            for number, vocabulary in enumerate(vocabularies):
                vectors[f"{number}/{clip_id}"] = vocabulary.encode(patches)
            n_encoded += 1
    check_failures(skipped, n_encoded + len(skipped), spec.max_failed, "extraction.max_failed")
    save_features(context.output, vectors, skipped)
    log.info(f"saved the vectors of {n_encoded:,} clips")


if __name__ == "__main__":
    run_job(VectorsSpec, main)
