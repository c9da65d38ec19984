"""The spec of a table: its cells, and the jobs' outputs that each is computed from."""

from pathlib import Path

from motion.core.settings import Settings
from motion.streams.kinds import Stream
from reports.core.splits import Split
from reports.metrics import MetricName
from reports.specs.published import PublishedFigures
from reports.specs.study import StudySpec
from reports.specs.timeline import TIMELINE

# One of the `names` of a class in `reports/forms/`, such as `scores` or `episodes`.
FormName = str


class Trial(Settings):
    """One split, seed or fold of a cell.

    Attributes:
        split: The key of its clips in `TableSpec.splits`, if it has any.
        output: The file that its job saved. A baseline has no job.
        runs: The folders of the training runs behind that output, the earliest first.
        attacker: Whose guesses to read, if the output is an audit.
        compared_outputs: For a baseline, the outputs of its column's other methods. It is tested
            only on the clips that they all score, so that the rows can be compared.
    """

    split: str | None = None
    output: Path | None = None
    runs: list[str] = []
    attacker: str | None = None
    compared_outputs: list[Path] = []

    @property
    def output_file(self) -> Path:
        """The output of a trial that has a job."""
        assert self.output is not None
        return self.output


class Cell(Settings):
    """A method in a setting.

    Attributes:
        method: The method's id in the CSV.
        title: The method's name in a rendered table.
        encoder: The frozen encoder that it reads, if any, as the title names it.
        is_added: Whether the paper's table lacks its row.
        streams: The title of the streams that it reads. A baseline reads none.
        setting: The setting's id in the CSV.
        heading: The setting's name in a rendered table.
        form: The kind of its trials' outputs.
        targets: The attributes that are predicted, or just `label`.
        metrics: What to write, in order.
        data: The datasets, and any saved model, behind it.
        trials: Its splits, seeds or folds.
        reference_trials: Those of the column that the layout's `gain_over` names. Some metrics
            compare with them.
        group: The attribute whose values count as independent in an interval.
        meanings: What each value of the target stands for.
        unavailable: Why the cell could not be planned, if it could not.
        min_fit: As the config key `report.min_fit`.
        pooled: Whether its trials are folds, so that its top-1 is over all their clips together.
        shuffled: Whether it is a control, whose attacker has nothing to learn.
        background: For timelines, the class of the time that has no label. None masks that time.
    """

    method: str
    title: str
    encoder: str = ""
    is_added: bool = False
    streams: str = ""
    setting: str
    heading: str
    form: FormName = "scores"
    targets: list[str]
    metrics: list[MetricName]
    data: list[str]
    trials: list[Trial]
    reference_trials: list[Trial] = []
    group: str | None = None
    meanings: dict[str, str] = {}
    unavailable: str | None = None
    min_fit: float = 0
    pooled: bool = False
    shuffled: bool = False
    background: str | None = None

    def every_trial(self) -> list[Trial]:
        """Return its own trials, and those that it is compared with."""
        return [*self.trials, *self.reference_trials]


class TableSpec(Settings):
    """All that is needed to compute and write a table.

    Attributes:
        title: Its caption.
        demo: The warning for generated footage, if it has any.
        notes: What to say under it.
        added_metrics: The metrics that the paper's table lacks.
        cells: In the order of the CSV.
        splits: The clips of its trials, under their keys.
        published: Figures from papers, to show beside the measured ones.
        stores: Where each dataset's store lies.
        streams: The streams of motion that its rows read.
        model: A saved model that is built with the table.
        accuracy: The table of a study's headline accuracy, which is built with its summary.
        study: What the report of a study needs besides, if the table is a study's.
    """

    title: str
    demo: str | None = None
    notes: list[str]
    added_metrics: list[MetricName] = []
    cells: list[Cell]
    splits: dict[str, Split]
    published: list[PublishedFigures] = []
    stores: dict[str, str] = {}
    streams: list[Stream] = []
    model: Path | None = None
    accuracy: Path | None = None
    study: StudySpec | None = None

    def timeline_cell(self) -> Cell:
        """Return the cell that leads the conclusion of a study that has a timeline."""
        assert self.study is not None
        wanted = (self.study.timeline_method, TIMELINE)
        return next(cell for cell in self.cells if (cell.method, cell.setting) == wanted)
