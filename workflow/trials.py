"""Plan the trials behind one cell of a table. There is a function for each task."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from models.cdtd.settings import KnownAnswerSpec, LayersSpec
from models.features.settings import NearestTextSpec
from models.settings import Attack, ProfileSpec, TextEncoder
from motion.clips import TEST, TRAIN
from motion.errors import InputError
from motion.files import digest
from workflow.cdtd import CdtdRuns
from workflow.configuration import training_of
from workflow.jobs import RESULTS
from workflow.layout import Column, Row, Task
from workflow.runs import Runs, Trained, plugins
from workflow.selection import Selection
from workflow.stores import UnavailableError
from workflow.texts import text_bank

KINETICS_CLASSES = 400  # the head that costs are measured with


class Request(NamedTuple):
    """A cell to plan. `reseeded(k)` gives the runs of this config with its seed raised by k."""

    runs: Runs
    cdtd: CdtdRuns
    reseeded: Callable[[int], Runs]
    row: Row
    column: Column
    source: str
    target: str
    questions: list[str]

    @property
    def model(self) -> str:
        return self.row.model or self.row.method

    def splits(self, *, footage: bool = True) -> Iterator[tuple[int, Selection]]:
        """Yield the number and the test clips of each of the target's splits."""
        most = min(self.column.splits or self.runs.config.splits, self.runs.config.splits)
        count = min(self.runs.benchmarks.listed(self.target).split_count, most)
        for split in range(1, max(count, 1) + 1):
            yield split, self.runs.benchmarks.part(self.target, split, TEST, footage=footage)

    def training(self, benchmark: str, split: int = 1) -> Selection:
        return self.runs.benchmarks.part(benchmark, split, TRAIN)


class Planned(NamedTuple):
    """One trial: its file of scores or measurements, and the clips and model behind it."""

    output: Path | None
    test: Selection | None = None
    train: Selection | None = None
    trained: Trained | None = None


Trials = Iterator[Planned]


def baseline(cell: Request) -> Trials:
    """A baseline needs no video, and so does not look for any."""
    for split, tested in cell.splits(footage=False):
        yield Planned(
            None, tested, cell.runs.benchmarks.part(cell.target, split, TRAIN, footage=False)
        )


def zero_shot(cell: Request) -> Trials:
    runs, classes = cell.runs, cell.runs.benchmarks.listed(cell.target).classes
    if cell.row.features:
        yield from _clip_zero_shot(cell, cell.row.features, classes)
        return
    if not (
        runs.config.models[cell.model].text_aligned and (trained := runs.pretrained(cell.model))
    ):
        raise UnavailableError("zero-shot needs a model that was pretrained with text")
    described = None if runs.config.training.pretrain.text_mode == "label" else cell.target
    bank = text_bank(runs.config, runs.jobs, classes, described)
    for _, tested in cell.splits():
        scores = runs.scores(cell.model, trained, tested, classes=classes, text_bank=bank)
        yield Planned(scores, tested, None, trained)


def _clip_zero_shot(cell: Request, name: str, classes: list[str]) -> Trials:
    runs, features = cell.runs, cell.runs.config.features[name]
    if features.library != "open_clip":
        raise UnavailableError(f"features.{name} is not a CLIP model")
    encoder = TextEncoder(library="open_clip", name=str(features.name), weights=features.weights)
    bank = text_bank(runs.config, runs.jobs, classes, encoder=encoder)
    for _, tested in cell.splits():
        clips = cell.cdtd.featured(name, tested)
        spec = NearestTextSpec(test=clips.source(labelled=False), classes=classes, text_bank=bank)
        about, module = f"clip/scores-{cell.target}", "models.features.nearest_text"
        job = cell.cdtd.add("evaluate", about, module, spec, [clips], inputs=[bank])
        yield Planned(RESULTS / "runs" / f"{job}.npz", tested)


def few_shot(cell: Request) -> Trials:
    """The target's training list is the shots."""
    for split, tested in cell.splits():
        shots, row = cell.training(cell.target, split), cell.row
        if row.head:
            cell.runs.classes(shots)
            base = cell.training(cell.source)
            trained, scores = cell.cdtd.few_shot(
                str(row.features), row.head, base, shots, tested, 0
            )
        else:
            start = cell.runs.pretrained(cell.model)
            trained = cell.runs.supervised(
                cell.model, cell.column.stage or "few_shot", shots, start
            )
            scores = cell.runs.scores(cell.model, trained, tested)
        yield Planned(scores, tested, None, trained)


def train(cell: Request) -> Trials:
    """From scratch, on seeded shots of the source's first training list."""
    benchmarks, ablation = cell.runs.benchmarks, cell.runs.config.ablation
    if set(benchmarks.listed(cell.source).classes) != set(benchmarks.listed(cell.target).classes):
        raise InputError(f"{cell.source} and {cell.target} must have the same classes")
    tested = benchmarks.part(cell.target, 1, cell.column.tested_on)
    if cell.column.tested_on == TRAIN:
        tested = tested.sample(ablation.shots, cell.runs.config.seed)
    for runs in map(cell.reseeded, range(ablation.seeds)):
        shots = cell.training(cell.source).sample(ablation.shots, runs.config.seed)
        trained = runs.supervised(cell.model, cell.column.stage or "ablation", shots, None)
        yield Planned(runs.scores(cell.model, trained, tested), tested, None, trained)


def adapt(cell: Request) -> Trials:
    for split, tested in cell.splits():
        source, target = cell.training(cell.source, split), cell.training(cell.target, split)
        trained = cell.runs.adapt(cell.model, source, target)
        yield Planned(cell.runs.scores(cell.model, trained, tested), tested, None, trained)


def attack(cell: Request) -> Trials:
    for split, tested in cell.splits():
        stage, clips = cell.column.stage or "attack", cell.training(cell.target, split)
        yield attack_trial(cell.runs, cell.model, stage, clips, tested, cell.questions)


def attack_trial(
    runs: Runs, model: str, stage: str, clips: Selection, tested: Selection, questions: list[str]
) -> Planned:
    trained = runs.attack(model, stage, clips, questions)
    settings = training_of(runs.config, model, stage, Attack)
    options: dict[str, Any] = {
        "frames": settings.test_frames,
        "epochs": settings.epochs * settings.keep_epochs,
    }
    return Planned(runs.scores(model, trained, tested, **options), tested, clips, trained)


def episodes(cell: Request) -> Trials:
    """Episodes are drawn from the target's test list."""
    row, pool = cell.row, cell.runs.benchmarks.part(cell.target, 1, TEST)
    if not row.head:
        raise InputError(f"episodes need a row with a `head` and `features`, not {row.method}")
    base = cell.training(cell.source)
    trained, scores = cell.cdtd.few_shot(
        str(row.features), row.head, base, pool, None, cell.column.shots
    )
    yield Planned(scores, pool, None, trained)


def values(cell: Request) -> Trials:
    benchmarks = cell.runs.benchmarks
    clips = benchmarks.listed(cell.target).clips
    yield Planned(None, Selection(cell.target, benchmarks.dataset_of(cell.target), clips))


def cost(cell: Request) -> Trials:
    classes = [str(number) for number in range(KINETICS_CLASSES)]
    blueprint = cell.runs.blueprint(cell.model, classes=classes)
    spec, name = ProfileSpec(blueprint=blueprint), f"cost-{cell.model}-{digest(blueprint)}"
    cell.runs.jobs.add(
        "measure", name, "models.profile", spec, gpu=True, plugins=plugins(blueprint.architecture)
    )
    yield Planned(RESULTS / "measurements" / f"{name}.json")


def layers(cell: Request) -> Trials:
    trained, _ = cell.cdtd.first_phase(str(cell.row.features), "nce", cell.training(cell.target))
    name = f"layers-{trained.identity}"
    cell.runs.jobs.add(
        "measure",
        name,
        "models.cdtd.shapes",
        LayersSpec(model=trained.folder),
        inputs=[trained.made],
    )
    yield Planned(RESULTS / "measurements" / f"{name}.json", trained=trained)


def known_answer(cell: Request) -> Trials:
    spec = KnownAnswerSpec(**dict(cell.runs.config.cdtd.known_answer), seed=cell.runs.config.seed)
    name = f"known-answer-{cell.row.method}-{digest(spec)}"
    cell.runs.jobs.add("experiment", name, "models.cdtd.known_answer", spec)
    yield Planned(RESULTS / "experiments" / f"{name}.npz")


TASKS: dict[Task, Callable[[Request], Trials]] = {
    "zero_shot": zero_shot,
    "few_shot": few_shot,
    "train": train,
    "adapt": adapt,
    "attack": attack,
    "episodes": episodes,
    "values": values,
    "cost": cost,
    "layers": layers,
    "known_answer": known_answer,
}
