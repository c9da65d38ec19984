"""A whole learner in one file: it picks the class whose mean stored value is nearest.

A test copies this to `workflow/learners/`. The class plans a job, and the module is that job.
"""

from pathlib import Path

import numpy as np
from scipy.special import softmax

from models.core.examples import Source
from motion.core.job import Context, run_job
from motion.core.scores import Scores, label_of
from motion.core.settings import Settings
from motion.datasets.benchmarks.selection import Selection
from motion.store.reading.stream import StreamReader
from motion.streams.kinds import Stream
from workflow.learners.base import Fit, Learner


class CentroidSpec(Settings):
    """All that the job is told."""

    streams: list[Stream]
    train: Source
    test: Source
    targets: list[str]


class CentroidLearner(Learner):
    """Trains in its scoring job, so it needs no `fit` of its own."""

    names = {"centroid": "Nearest centroid"}

    def scores(self, fit: Fit, test: Selection) -> Path:
        """Plan the job. It is told the targets of the training clips alone."""
        spec = CentroidSpec(
            streams=list(self.planner.streams(self.streams).values()),
            train=self.planner.source(self.streams, fit.data.clips, *fit.data.targets),
            test=self.planner.source(self.streams, test),
            targets=fit.data.targets,
        )
        return self.graph.run("evaluate", "centroid/scores", __name__, spec)


def channel_means(source: Source, streams: list[Stream]) -> np.ndarray:
    """Return [clips, channels]: each clip's mean of every channel of the streams."""
    columns = []
    for stream in streams:
        reader = StreamReader(source.stores[stream.kind], stream)
        clips = np.stack([stream.values(reader.read(example.id)) for example in source.examples()])
        pixels = clips.reshape(len(clips), stream.frames, stream.channels, -1)
        columns.append(pixels.mean(axis=(1, 3)))
    return np.hstack(columns)


def main(spec: CentroidSpec, context: Context) -> None:
    """Score the test clips by their distances from each class's centroid."""
    train = channel_means(spec.train, spec.streams)
    test = channel_means(spec.test, spec.streams)
    classes = {}
    probabilities = {}
    for target in spec.targets:
        labels = np.array([label_of(example, target) for example in spec.train.examples()])
        classes[target] = np.unique(labels).tolist()
        centroids = np.stack([train[labels == label].mean(axis=0) for label in classes[target]])
        distances = np.linalg.norm(test[:, None] - centroids, axis=2)
        probabilities[target] = softmax(-distances, axis=1)
    ids = [example.id for example in spec.test.examples()]
    Scores(ids, classes, probabilities).save(context.output)


if __name__ == "__main__":
    run_job(CentroidSpec, main)
