"""What a study's report needs to know, besides the results of its table."""

from typing import Any

from motion.core.settings import Settings
from motion.streams.kinds import Stream
from reports.specs.timeline import TIMELINE

# The settings of a study, besides the one that each sensitive attribute has under its own name.
ACTION = "action"
UNKNOWN = "unknown motion"
RECONSTRUCTION = "reconstruction"
# These follow an attribute's name after a slash, as in `person/linking`.
SAME_RECORDING = "same recording"
WITH_ACTION = "with action"
OTHER_ACTIONS = "other actions"
LINKING = "linking"

# The headline attackers, which see a whole clip or one frame of it.
WHOLE_CLIP = "whole_clip"
ONE_FRAME = "frame"


class Representation(Settings):
    """One way in which a study shows its clips to learners, such as RGB, flow or protected flow.

    Attributes:
        title: Its name in the report.
        streams: What its methods end in, such as `flow_mhi`.
        variant: What its settings start with, if a sweep added it, such as `strength 2`.
        is_motion: False for the footage itself, which is only a yardstick.
        strength: That of its protection, if it has any.
    """

    title: str
    streams: str
    variant: str = ""
    is_motion: bool = True
    strength: float | None = None

    @property
    def protected(self) -> bool:
        return self.strength is not None


class SensitiveAttribute(Settings):
    """A column that a study attacks. A column of numbers has two: as numbers, and as classes.

    Attributes:
        name: The column's name.
        setting: Where its headline and its further threats are measured.
        same_recording: Its setting with recordings on both sides, if that is another design.
        numeric: Whether it is predicted as a number.
        identity: Whether it tells groups apart, so that linking is tested.
        names_people: Only then may a report say that a body gives it away.
        testable: Whether the data allow an attack on it.
        min_p_value: The smallest p-value that its design allows, before any correction.
        notes: What its design leaves out.
    """

    name: str
    setting: str
    same_recording: str | None
    numeric: bool
    identity: bool
    names_people: bool = False
    testable: bool = True
    min_p_value: float = 0
    notes: list[str] = []

    @property
    def metric(self) -> str:
        """The metric that says how much of it leaks."""
        return "mae" if self.numeric else "balanced_top1"

    @property
    def gain(self) -> str:
        """The metric that says how much motion adds to what the action tells of it."""
        return "mae_beyond_action" if self.numeric else "beyond_action"


class StudySpec(Settings):
    """The design of a study.

    Attributes:
        name: Its key in `studies`.
        dataset: The dataset that it reads.
        clips: The ids of all clips that it lists.
        members: For `actions`, `people` and so on, the ids of each one's clips. None if no column
            says.
        own_split: Whether the action is tested on the dataset's split, and not over folds.
        cautions: Sentences that go with the action's accuracy.
        group: The column that training and test never share.
        recording: The column that marks one sitting.
        learners: The first makes the saved model. The first of `clip_learners` gives the headline
            accuracy on trimmed clips.
        timeline_method: The method whose cell in the setting `timeline` leads the conclusion, such
            as `timeline_flow`. None if the study has no timeline.
        background: As in that cell.
        attackers: The title of each attacker and learner.
        inputs: The representations that it compares.
        sensitive: The attributes that it attacks.
        stored: The streams in its store.
        reading_notes: Those of the table's notes that may name clips.
        settings: The config that its page shows.
    """

    name: str
    dataset: str
    clips: list[str] = []
    members: dict[str, list[list[str]] | None] = {}
    own_split: bool = False
    cautions: list[str] = []
    group: str | None
    recording: str | None
    learners: list[str]
    timeline_method: str | None = None
    background: str | None = None
    attackers: dict[str, str]
    inputs: list[Representation]
    sensitive: list[SensitiveAttribute]
    stored: list[Stream]
    reading_notes: list[str]
    settings: dict[str, Any]

    @property
    def clip_learners(self) -> list[str]:
        """The learners that are scored on trimmed clips, in the setting `action`."""
        return [learner for learner in self.learners if learner != TIMELINE]

    @property
    def main_inputs(self) -> list[Representation]:
        """The representations that no sweep added."""
        return [representation for representation in self.inputs if not representation.variant]

    @property
    def stored_inputs(self) -> list[Representation]:
        """The representations that the study stores. The last has all of its motion."""
        return [representation for representation in self.main_inputs if representation.is_motion]
