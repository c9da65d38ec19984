"""The job that fits and saves a descriptors model."""

from threadpoolctl import threadpool_limits

from models.descriptors.classify import fit_target
from models.descriptors.settings import SaveSpec
from models.descriptors.vocabulary import load_vocabularies
from models.export.facts import training_facts, training_footage
from models.features.files import Features
from motion.core.job import Context, run_job
from motion.core.scores import LABEL
from motion.descriptors import VERSION
from motion.predict.saved.descriptors import DescriptorsConfig, DescriptorsModel
from motion.predict.saved.settings import GRAPH


def main(spec: SaveSpec, context: Context) -> None:
    """Fit the classifier to all training clips, and write a folder that `motion-predict` reads."""
    train = Features(spec.train)
    with threadpool_limits(context.threads):
        classes, ridge = fit_target(train, LABEL, spec.group)

    footage = training_footage(spec.clips, spec.streams[0], spec.probes)
    streams = [stream.with_footage(footage) for stream in spec.streams]
    facts = training_facts(spec.clips, streams[0], spec.held_out)
    config = DescriptorsConfig(version=VERSION, streams=streams, classes=classes, **facts)

    vocabularies = [load_vocabularies(path)[0] for path in spec.vocabularies]
    model = DescriptorsModel(config.trained_on(train.examples), vocabularies, ridge)
    model.save(context.output)
    # Another learner may have left its ONNX graph in this folder.
    (context.output / GRAPH).unlink(missing_ok=True)


if __name__ == "__main__":
    run_job(SaveSpec, main)
