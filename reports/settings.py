"""What the planner tells the jobs that make tables, figures and pages."""

from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import model_validator

from motion.core.clips import Clip
from motion.core.files import digest
from motion.core.settings import Settings
from motion.datasets.selection import Selection
from motion.streams.kinds import Stream
from motion.streams.recipe import Recipe

Metric = Literal[
    "top1",
    "top1_low",
    "top1_high",
    "top1_gain",
    "top1_class_head",
    "balanced_top1",
    "balanced_top1_low",
    "balanced_top1_high",
    "beyond_action",
    "beyond_action_low",
    "beyond_action_high",
    "unknown_below",
    "false_unknown",
    "false_unknown_low",
    "false_unknown_high",
    "missed_unknown",
    "missed_unknown_low",
    "missed_unknown_high",
    "mae",
    "mae_low",
    "mae_high",
    "mae_p_value",
    "mae_beyond_action",
    "mae_beyond_action_low",
    "mae_beyond_action_high",
    "auc",
    "auc_low",
    "auc_high",
    "eer",
    "eer_low",
    "eer_high",
    "explained",
    "explained_low",
    "explained_high",
    "psnr",
    "mean_picture_psnr",
    "p_value",
    "cmap",
    "f1",
    "macro_f1",
    "delta_majority_f1",
    "delta_action_f1",
    "delta_majority_macro_f1",
    "delta_action_macro_f1",
    "mcc",
    "videos",
    "inputs",
    "outputs",
    "parameters",
    "parameters_m",
    "gmacs",
    "cpu_ms",
    "cpu_memory_mb",
    "gpu_ms",
    "gpu_memory_mb",
]
# What follows a sensitive column's name in a study's other settings, after a slash.
SAME_RECORDING, WITH_ACTION = "same recording", "with action"
OTHER_ACTIONS, LINKING = "other actions", "linking"
RECONSTRUCTION, UNKNOWN = "reconstruction", "unknown motion"
# How a result's source starts, and how its figure is marked, if its network has not learnt.
UNDERFIT, MARK = "measured, but the network did not fit", "†"
UNDERFIT_ATTACKER = "unavailable: the attacker did not fit"
# What a cell's figures are computed from.
AuditForm = Literal["guesses", "pairs", "pictures"]
Form = Literal["scores", "rejections", "episodes", "counts", "measurements", "latents"] | AuditForm
FigureKind = Literal["motion", "classes", "leakage", "gains", "parameters", "domains", "examples"]


class Split(Settings):
    """A split's lists, whether or not their footage was found. Baselines alone need `train`."""

    train: list[Clip]
    test: list[Clip]


@cache
def split_of(
    train: Selection | None, test: Selection, columns: tuple[str, ...]
) -> tuple[str, Split]:
    """Return a key for what a table needs to know of two lists, and that itself."""
    lists = train.listed if train else [], test.listed
    bare: dict[str, Any] = {"splits": (), "path": "", "fingerprint": ""}
    sides = [[clip.only(columns)._replace(**bare) for clip in side] for side in lists]
    return digest(sides), Split.model_construct(train=sides[0], test=sides[1])


class Trial(Settings):
    """One split or seed: the key of its lists, its job's output, and the runs behind that."""

    split: str | None = None
    output: Path | None = None
    runs: list[str] = []
    attacker: str | None = None  # whose guesses to read, if the output is an audit
    beside: list[Path] = []  # a baseline is tested on the clips that these outputs all score


class Candidate(Settings):
    title: str
    trials: list[Trial]


class Cell(Settings):
    """A method in a setting. `targets` are attributes, or just `label`.

    Of several `candidates`, the strongest stands for the cell. A gain is over the trials `against`.
    """

    method: str
    title: str
    streams: str = ""
    setting: str
    heading: str
    form: Form = "scores"
    targets: list[str]
    metrics: list[Metric]
    data: list[str]
    trials: list[Trial]
    candidates: list[Candidate] = []
    against: list[Trial] = []
    group: str | None = None  # the attribute whose values an interval resamples
    meanings: dict[str, str] = {}
    winner: str | None = None  # the title of the strongest candidate, once it is known
    unavailable: str | None = None
    min_fit: float = 0  # as `report.min_fit`
    pooled: bool = False  # its trials are folds, so its top-1 is over all their clips together
    shuffled: bool = False  # a control, whose attacker has nothing to learn

    def every_trial(self) -> list[Trial]:
        return [
            *self.trials,
            *self.against,
            *(t for candidate in self.candidates for t in candidate.trials),
        ]


class Published(Settings):
    """Figures from a paper: for each method's name, one for each of `settings`.

    Each is shown only in a table that has measured the same setting. A `loss` is the one at which
    training ended. Its `table` is the stage, and it is shown beside that stage's curves.
    """

    table: str
    citation: str
    metric: Metric | Literal["loss"] = "top1"
    settings: list[str]
    figures: dict[str, list[float | None]]

    @model_validator(mode="after")
    def _one_for_each_setting(self) -> Self:
        for name, values in self.figures.items():
            if len(values) != len(self.settings):
                raise ValueError(f"{name} needs {len(self.settings)} figures; write null for a gap")
        return self


class Shown(Settings):
    """One input of a study. Its methods end in `streams`, and its settings start with `variant`."""

    title: str
    streams: str
    variant: str = ""
    is_motion: bool = True
    strength: float | None = None  # of its protection

    @property
    def protected(self) -> bool:
        return self.strength is not None


class Sensitive(Settings):
    """`setting` is where its further threats are measured. An `identity` tells groups apart.

    `same_recording` is its setting with recordings on both sides, if that is another design.
    Only of a column that `names_people` may a report say that a body gives it away.
    """

    name: str
    setting: str
    same_recording: str | None
    numeric: bool
    identity: bool
    names_people: bool = False
    testable: bool = True
    least_p: float = 0  # that its design allows, before any correction
    notes: list[str] = []  # what its design leaves out

    @property
    def gain(self) -> str:
        return "mae_beyond_action" if self.numeric else "beyond_action"

    @property
    def metric(self) -> str:
        return "mae" if self.numeric else "balanced_top1"


class StudyFacts(Settings):
    """What a study's report needs beside its figures.

    `clips` are the ids of all that the study lists. For actions, people and so on, `members` has
    the ids of each one's clips, or None if no column says. `cautions` go with the action's figure.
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
    attackers: dict[str, str]  # each one's title
    inputs: list[Shown]
    sensitive: list[Sensitive]
    stored: list[Stream]
    reading_notes: list[str]  # they may name clips
    settings: dict[str, Any]

    @property
    def motion(self) -> list[Shown]:
        """The inputs that the study stores. The last has all of its motion."""
        return [shown for shown in self.inputs if shown.is_motion and not shown.variant]


class TableSpec(Settings):
    """`demo` is the warning for generated footage. `stores` says where each dataset's lies.

    `streams` are those of motion that its rows read. `model` is a saved model that is built with
    the table.
    """

    title: str
    demo: str | None = None
    notes: list[str]
    cells: list[Cell]
    splits: dict[str, Split]
    published: list[Published] = []
    stores: dict[str, str] = {}
    streams: list[Stream] = []
    model: Path | None = None
    study: StudyFacts | None = None


class FigureSpec(Settings):
    """Each kind of figure reads some of these: a table, a store and its clips, or comparisons."""

    kind: FigureKind
    caption: str
    demo: str | None = None
    table: TableSpec | None = None
    store: str | None = None
    sealed: list[Path] = []
    recipe: Recipe | None = None
    clips: list[Clip] = []
    show_rgb: bool = False
    comparisons: dict[str, Path] = {}


class Section(Settings):
    """A table's spec and results, and the caption of each picture that goes with it."""

    name: str
    table: Path
    csv: Path
    figures: dict[Path, str]


class ReportSpec(Settings):
    title: str
    sections: list[Section]
    settings: dict[str, Any]
