"""Made-up footage and scenes for the timeline's tests, and a classifier that needs no training."""

import numpy as np

from motion.timeline.classifier import TimelineClassifier
from motion.timeline.decoding import Grammar
from motion.timeline.features import N_FEATURES
from motion.timeline.following import Follower
from motion.timeline.network import DILATIONS, LOOKAHEAD, Weights
from motion.timeline.person import PAUSE_STEPS, PersonStep
from motion.timeline.segments import Box
from motion.timeline.settings import StepSettings
from motion.timeline.steps import SLOW_SPANS, Step, measure_steps
from motion.timeline.tracking import Scene, Tracker
from motion.video.picture import Picture
from tests.footage import texture

SIZE = 48
SETTINGS = StepSettings(size=SIZE)
CLASSES = ["fall", "floor", "sit", "walk"]
BOX = Box(0.25, 0.25, 0.5, 0.5)
PAUSE = PAUSE_STEPS / 4  # seconds

ROOM = texture(96, 128, channels=1) // 4 + 20
BODY = texture(20, 20, seed=1, channels=1) // 2 + 128


def frame_with(*places):
    """Return the grey room, with the top left corner of a body at each x and y in pixels."""
    frame = ROOM.copy()
    for x, y in np.rint(places).astype(int):
        frame[y : y + len(BODY), x : x + len(BODY)] = BODY
    return frame


def steps_of(frames, times=None, fps=8):
    """Return the steps of some grey frames."""
    times = np.arange(len(frames)) / fps if times is None else times
    pictures = [Picture(frame, time, 1 / fps) for frame, time in zip(frames, times, strict=True)]
    return list(measure_steps(pictures, SETTINGS))


def drawn_steps(moments, width=2 * SIZE):
    """Return a step for each list of patches that change.

    A patch is its middle's x and y and its side, in pixels, and then its flow's x and y.
    """
    steps = []
    for number, patches in enumerate(moments):
        change = np.zeros((SIZE, width), np.float32)
        flow = np.zeros((2, SIZE, width), np.float32)
        for x, y, side, *velocity in patches:
            rows, columns = (slice(max(at - side // 2, 0), at + side // 2) for at in (y, x))
            change[rows, columns] = 1
            flow[:, rows, columns] = np.reshape(velocity or (0, 0), (2, 1, 1))
        slow_change = np.stack([change] * len(SLOW_SPANS))
        steps.append(Step(number / 4, (number + 1) / 4, flow, change, slow_change, zoom=0.5))
    return steps


def track(steps):
    """Return the scenes of some steps."""
    tracker = Tracker(SIZE)
    return [tracker.follow(step) for step in steps]


def numbers_in(scenes):
    """Return the numbers of all the people in some scenes."""
    return {seen.person for scene in scenes for seen in scene.people}


def plain_classifier():
    """Return a classifier whose first features are the logits of `CLASSES`.

    `floor` and `sit` last. A fall is followed by `floor`, and a walk mostly by `sit`.
    """
    n = len(CLASSES)
    # The present features are in the first n channels. Each layer that is needed to make up
    # `LOOKAHEAD` copies the latest n channels, as they were earlier, to the next n.
    delays = []
    for layer in np.argsort(DILATIONS)[::-1]:
        if sum(DILATIONS[used] for used in delays) + DILATIONS[layer] <= LOOKAHEAD:
            delays.append(layer)
    width = n * (len(delays) + 1)
    entry = np.zeros((1, N_FEATURES + 1, width), np.float32)
    entry[0, :n, :n] = np.eye(n)
    layers = np.zeros((len(DILATIONS), 1, 2 * width + 1, width), np.float32)
    for hop, layer in enumerate(sorted(delays)):
        layers[layer, 0, width + hop * n :, (hop + 1) * n :][:n, :n] = np.eye(n)
    head = np.zeros((1, width + 1, 2 * n), np.float32)
    head[0, :n, :n] = np.eye(n)
    head[0, width - n : width, n:] = np.eye(n)

    successors = [[0, 8, 1, 1], [1, 0, 1, 8], [1, 1, 0, 8], [3, 1, 6, 0]]
    grammar = Grammar(
        shares=np.full(n, 1 / n),
        mean_steps=np.full(n, 16.0),
        successors=np.array(successors) / 10,
        lasting=np.array([False, True, True, False]),
        leaving=np.array([False, False, False, True]),
    )
    return TimelineClassifier(CLASSES, Weights(entry, layers, head), grammar)


def looks_like(label):
    """Return features that `plain_classifier` is sure of."""
    features = np.zeros(N_FEATURES, np.float32)
    features[CLASSES.index(label)] = 12
    return features


def acted(script, person=1):
    """Yield a person's steps, as a tracker would give them, or None while they are `absent`.

    A script is such as `walk 2, still 1.5`, in seconds. Someone who is `still`, `hidden` or at the
    `edge` does not move, and looks as they last did.
    """
    features = looks_like("walk")
    n_still = 0
    for part in script.split(","):
        word, seconds = part.split()
        moves = word in CLASSES
        features = looks_like(word) if moves else features
        for _ in range(round(4 * float(seconds))):
            n_still = 0 if moves else n_still + 1
            hidden = word == "hidden"
            shown = None if hidden or n_still > PAUSE_STEPS else features
            seen = PersonStep(person, shown, 0.02 * moves, hidden, word == "edge", BOX)
            yield None if word == "absent" else seen


def scenes_of(*scripts):
    """Yield the scenes of people whose scripts are equally long."""
    people = [acted(script, person) for person, script in enumerate(scripts, 1)]
    for number, everyone in enumerate(zip(*people, strict=True)):
        yield Scene(number / 4, (number + 1) / 4, [seen for seen in everyone if seen])


def bouts_of(scenes, classifier=None):
    """Return all the bouts of some scenes, as they are given out."""
    follower = Follower(classifier or plain_classifier())
    return [bout for scene in scenes for bout in follower.add(scene).bouts] + follower.finish()
