"""The words that a reader who is no expert lacks, and where a text has to define them.

Which words a study's report uses depends on the study, and on notes that other packages write. So
the page and the terminal hand each passage to a `Glossary`, and print what it returns above it.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from reports.study.estimates import SIGNIFICANCE_LEVEL


class Word(NamedTuple):
    """A word and its definition.

    Attributes:
        term: The word, as its definition shows it.
        pattern: A regular expression for each form in which a text may use it, in either case.
        meaning: Its definition. That may use only the words that come before it in `WORDS`.
    """

    term: str
    pattern: str
    meaning: str

    def is_in(self, text: str) -> bool:
        return re.search(rf"\b(?:{self.pattern})\b", text, re.IGNORECASE) is not None


_FOOTAGE = (
    Word(
        "RGB",
        "(?-i:RGB)",
        "the ordinary video itself. It is tested only for comparison with the stored motion.",
    ),
    Word(
        "Raw frames",
        "raw frames",
        "the sensor's own pictures. They are tested only for comparison with the stored motion.",
    ),
    Word(
        "Flow",
        "flow",
        "a record of how far, and which way, each point of a video moves, without the picture.",
    ),
    Word(
        "MHI",
        "MHI",
        "a motion history image, which records only how recently each point of a video changed.",
    ),
    Word(
        "Protected flow",
        "protected flow|strength",
        "flow that is altered to show less of the person. A higher strength alters it more.",
    ),
    Word("Stream", "streams?", "one kind of stored motion, such as flow."),
    Word("Extraction", "extraction", "the step that turns each video into motion."),
    Word("Trimmed clip", "trimmed clips?", "a piece of a recording that is cut to one action."),
    Word("Class", "class|classes", "one of the possible answers, such as one kind of action."),
    Word("Group", "groups?", "clips that belong together, such as all those of one person."),
)
_MODELS = (
    Word("Model", "models?", "a program that is trained on examples to recognise actions."),
    Word("Learner", "learners?", "a kind of model. The study saves a model of the first kind."),
    Word("Network", "networks?", "a neural network, a large model that learns in many steps."),
    Word("Descriptors", "descriptors", "a model that counts small, local patterns of motion."),
    Word(
        "Probe",
        "probe",
        "a simple model on top of a ready-made program that was trained on photographs.",
    ),
    Word("DINOv2", "DINOv2", "a model that uses a ready-made program to judge the moving shape."),
    Word("I3D, X3D", r"[IX]3D\w*", "two designs of network for video."),
    Word("CDTD", "CDTD", "a model of how the content of a clip changes over time."),
    Word("Zero-shot", "zero-shot", "a model that matches a clip to the names of the actions."),
    Word("Held-out", "held-out", "kept out of a model's training, so that it can test the model."),
    Word(
        "Fold",
        "folds?",
        "one of the parts into which the footage is divided. Each part is tested in turn, "
        "after training on the other parts.",
    ),
    Word("Split", "split", "a fixed division of the clips into those to train on and to test on."),
    Word("Trial", "trials?", "one round of training and testing."),
    Word("Epoch", "epochs?", "one pass of training through the clips."),
    Word("Loss", "loss", "a measure of a network's mistakes, which training tries to lower."),
    Word("Augmented", "augmented", "changed at random during training, for variety."),
)
_TIMELINES = (
    Word("Timeline", "timelines?", "a model's answer, or label, for every moment of a recording."),
    Word(
        "Segment",
        "segments?",
        "an unbroken stretch of one class. It is false if it did not really happen.",
    ),
    Word("Frame accuracy", "frame accuracy", "the share of the time that has the right label."),
    Word(
        "Edit score",
        "edit score",
        "how well the order of the segments agrees with the truth, whatever their times.",
    ),
    Word(
        "F1@50",
        "F1@50",
        "a score that is 100% if the model finds every true segment and adds none. A segment "
        "counts as found if the model's and the true one overlap by half.",
    ),
    Word("F1@10, F1@25", "F1@10|F1@25", "the same as F1@50, at an overlap of 10% or 25%."),
    Word(
        "Recall",
        "recall",
        "the share of the true segments that a predicted segment of their class touches.",
    ),
    Word(
        "Precision",
        "precision",
        "the share of the predicted segments that touch a true one. The others are false.",
    ),
    Word("Alert", "alert(?:s|ed)?", "a message that the model gives as soon as a class begins."),
    Word(
        "Threshold",
        "thresholds?",
        "how sure of a class the model must be, from 0 to 1, before it gives an alert.",
    ),
    Word(
        "Delay",
        "delay",
        "the typical (median) time from the true start of a segment until its alert.",
    ),
)
_PRIVACY = (
    Word(
        "Sensitive column",
        "sensitive columns?",
        "a private fact that the lab lists for each clip, such as who is in it.",
    ),
    Word(
        "Attacker",
        "attack(?:s|ed|ers?)?",
        "a program that tests privacy, by learning to guess a sensitive column from motion.",
    ),
    Word(
        "Leak, leakage",
        "leak(?:s|ing|age)?",
        "what an attacker can rightly tell about clips that it was not trained on.",
    ),
    Word("Audit", "audit", "all the attacks of this study."),
    Word(
        "Linking",
        "linking",
        "telling whether two clips show the same person, whom the attacker has never seen. For "
        "another column, it is telling whether two clips have the same value.",
    ),
    Word(
        "AUC",
        "AUC",
        "a score for linking. It is how often two clips that belong together look more alike to "
        "the attacker than two that do not. Guessing gives 50%, and perfect linking 100%.",
    ),
    Word(
        "Equal error rate",
        "equal error rate",
        "how often linking is wrong, when the attacker misses true pairs as often as it accepts "
        "false ones. A lower rate reveals more.",
    ),
)
_STATISTICS = (
    Word(
        "Interval",
        "intervals?",
        "the range in which a figure is expected to lie, 19 times in 20 (95%). Wider is less sure.",
    ),
    Word(
        "Chance",
        "chance",
        "what blind guessing gets, by picking at random or, for a number, giving the average.",
    ),
    Word("Majority", "majority", "what blind guessing gets by always giving the commonest answer."),
    Word(
        "Corrected p",
        "corrected p",
        "how easily luck alone gives such a figure, allowing for the number of tests. "
        f"At {SIGNIFICANCE_LEVEL} or less, the study takes the result to be more than luck.",
    ),
)
WORDS = (*_FOOTAGE, *_MODELS, *_TIMELINES, *_PRIVACY, *_STATISTICS)


class Glossary:
    """Follows one text from top to bottom, and remembers which words it has defined.

    Args:
        known: The terms of the words that this text's reader needs no definition of.
    """

    def __init__(self, known: Collection[str] = ()) -> None:
        self._defined = {word for word in WORDS if word.term in known}

    def introduce(self, passage: str) -> list[Word]:
        """Return the words to define above the next passage, in the order in which to print them.

        They are those that it is the first to use, and those that their definitions need.
        """
        text = " ".join(passage.split())
        new_words = []
        for word in reversed(WORDS):
            if word not in self._defined and word.is_in(text):
                new_words.append(word)
                text += f" {word.meaning}"
        self._defined.update(new_words)
        return new_words[::-1]

    def introduce_html(self, passage: str) -> list[Word]:
        """Do the same for a part of a page, which may define a word itself, in a `<dfn>`."""
        own_terms = "; ".join(re.findall(r"<dfn>(.*?)</dfn>", passage))
        self._defined.update(word for word in WORDS if word.is_in(own_terms))
        return self.introduce(re.sub(r"<code>.*?</code>|<[^>]*>", " ", passage))
