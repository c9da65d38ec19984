"""A whole learner in one file: the class whose mean stored value is nearest.

A test copies this to `workflow/learners/`.
"""

from pathlib import Path

import numpy as np
from scipy.special import softmax

from models.core.examples import Source
from motion.core.job import Context, run_job
from motion.core.scores import Scores, label_of
from motion.core.settings import Settings
from motion.datasets.selection import Selection
from motion.store.reader import StreamReader
from motion.streams.kinds import Stream
from workflow.learners.base import Fit, Learner


class CentroidSpec(Settings):
    streams: list[Stream]
    train: Source
    test: Source
    targets: list[str]


class CentroidLearner(Learner):
    names = {"centroid": "Nearest centroid"}

    def scores(self, fit: Fit, test: Selection) -> Path:
        spec = CentroidSpec(
            streams=list(self.planner.streams(self.streams).values()),
            train=self.planner.source(self.streams, fit.data.clips, *fit.data.targets),
            test=self.planner.source(self.streams, test),
            targets=fit.data.targets,
        )
        return self.graph.run("evaluate", "centroid/scores", __name__, spec)


def means(source: Source, streams: list[Stream]) -> np.ndarray:
    columns = []
    for stream in streams:
        reader = StreamReader(source.stores[stream.kind], stream)
        clips = np.stack([stream.values(reader.read(each.id)) for each in source.examples()])
        columns.append(clips.reshape(len(clips), stream.frames, stream.channels, -1).mean((1, 3)))
    return np.hstack(columns)


def main(spec: CentroidSpec, context: Context) -> None:
    train, test = means(spec.train, spec.streams), means(spec.test, spec.streams)
    classes, probabilities = {}, {}
    for target in spec.targets:
        labels = np.array([label_of(example, target) for example in spec.train.examples()])
        classes[target] = np.unique(labels).tolist()
        centres = np.stack([train[labels == label].mean(0) for label in classes[target]])
        probabilities[target] = softmax(-np.linalg.norm(test[:, None] - centres, axis=2), axis=1)
    Scores([each.id for each in spec.test.examples()], classes, probabilities).save(context.output)


if __name__ == "__main__":
    run_job(CentroidSpec, main)
