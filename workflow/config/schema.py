"""Every config key, with its type and its meaning.

Each class describes its keys under `Attributes:`, for users. `python -m docs.generate` makes
`docs/reference/config-keys.md` of them, and of those of the classes that are imported here.
"""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveInt,
    StringConstraints,
    model_validator,
)

from models.backbones.settings import Architecture
from models.cdtd.settings import CdtdSettings
from models.features.settings import FrozenEncoder
from models.text.settings import Text
from models.training.settings import Adaptation, Attack, Pretraining, Share
from motion.core.settings import Name, Names, Settings, require
from motion.datasets.settings import DataConfig
from motion.extraction.backends import BackendChoice
from motion.streams.base import Size
from motion.streams.flow import Strength
from motion.streams.kinds import STREAM_SETS, Kind, RgbStream, Stream
from motion.streams.recipe import Recipe
from motion.streams.rgb import Rgb
from motion.video.sensors.base import SensorName
from reports.specs.published import PublishedFigures
from workflow.config.site import Compute, Resources
from workflow.jobs.patterns import RULES

StageName = Literal[
    "pretrain", "few_shot", "ablation", "adapt", "attack", "graded_attack", "study", "study_attack"
]
ClassName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Roles(Settings):
    """The benchmarks that the tables are about. A table names a role, and a preset binds it.

    Attributes:
        pretraining: What the networks of Tables 1 to 5 and 7 are pretrained on. Give a benchmark,
            or `none` to train from scratch. To use models that are pretrained already, map each key
            of `models` to the folder of a saved model.
        first_domain: One of the two domains between which Tables 3 to 5 and 8 to 11 transfer.
        second_domain: The other domain of those tables. It has the same classes as the first.
        graded_privacy: The benchmark whose graded privacy labels Tables 6 and 7 use.
        zero_shot: The benchmarks on which Table 1 tests a pretrained model with no further
            training.
        few_shot: The benchmarks of Table 2, which have a few training clips of each class.
        compositional_base: The base classes of CDTD's Tables 1, 4, 5, 8 and 9. CDTD learns from
            base classes first, and then adapts to novel classes from a few clips.
        compositional: The novel classes that go with `compositional_base`.
        transfer_base: The base classes of CDTD's Tables 2 and 3, and of its Figure 7.
        all_way: The novel datasets of CDTD's Table 2, which tests on all their classes at once.
        compared: The novel datasets that CDTD's Figure 7 draws beside the base classes.
        cross_dataset: The novel datasets of CDTD's Table 3, which tests on five classes at a time.
        temporal_base: The base classes of CDTD's Table 6, whose actions depend on the order of
            frames.
        temporal: The novel classes that go with `temporal_base`.
        spatial_base: The base classes of CDTD's Table 7.
        spatial: The novel classes that go with `spatial_base`.
    """

    pretraining: str | dict[str, Path] | None
    first_domain: Names
    second_domain: Names
    graded_privacy: Names
    zero_shot: Names
    few_shot: Names
    compositional_base: Names
    compositional: Names
    transfer_base: Names
    all_way: Names
    compared: Names
    cross_dataset: Names
    temporal_base: Names
    temporal: Names
    spatial_base: Names
    spatial: Names

    def benchmark_lists(self) -> dict[str, list[str]]:
        """Return the benchmarks of each role but `pretraining`."""
        return {role: names for role, names in self if role != "pretraining"}


class Model(Architecture):
    """An entry of `models`: an architecture, and how its training differs from each stage's.

    Attributes:
        training: The settings in which this model differs from a stage of the top-level key
            `training`, under that stage's name. An example is `{attack: {batch: 32}}`.
    """

    padding: Literal["symmetric", "same"] = "same"
    absent_stream: Literal["ignored", "zeros"] = "zeros"
    training: dict[StageName, dict[str, Any]] = {}

    @property
    def architecture(self) -> Architecture:
        """The network alone, without how it is trained."""
        return Architecture(**self.model_dump(exclude={"training"}))


class Stages(Settings):
    """The key `training`: how networks are trained in each stage.

    Attributes:
        pretrain: The pretraining on the benchmark that `roles.pretraining` names.
        few_shot: The training of a pretrained network on a few clips of each class, in Table 2.
        ablation: The training from scratch in Tables 8 to 11.
        adapt: The training that adapts a network to another domain, whose clips have no labels.
            Each step takes `batch` clips from each domain.
        attack: The training of a network that tries to tell people's attributes, as in Tables 3 and
            4. Such a network is called an attacker.
        graded_attack: The training of the attackers of Table 7.
        study: The training of a network that recognises the actions of a study.
        study_attack: The training of a network that attacks a sensitive column of a study.
    """

    pretrain: Pretraining
    few_shot: Pretraining
    ablation: Pretraining
    adapt: Adaptation
    attack: Attack
    graded_attack: Attack
    study: Pretraining
    study_attack: Attack


class Ablation(Settings):
    """How many clips of each class the task `train` learns from, and how often it is repeated.

    Attributes:
        shots: The number of training clips that are drawn from each class.
        seeds: The number of times that the training is repeated, each time with another seed.
    """

    shots: PositiveInt
    seeds: PositiveInt


class Timeline(Settings):
    """The key `timeline`. Its `size` becomes that of `StepSettings`.

    Attributes:
        size: The number of pixels to which the picture's shorter side is reduced. Raise it if
            people are small in the picture.
    """

    size: int = Field(ge=32, le=256)


class Study(Settings):
    """An entry of `studies`: what to find out about a lab's own dataset.

    Attributes:
        dataset: The dataset or the benchmark to study.
        sensitive: The columns to attack. The study measures how well each can be told from motion.
        group: The column whose values are never in both training and test. With `null`, it is the
            column that names people. The value `none` keeps no column apart.
        recording: The column that says which clips were filmed in one recording session. Attackers
            are then tested on other sessions than they were trained on.
        folds: The number of folds of the cross-validation. Unless you set it, a timeline has 5.
        split: Whether to use the dataset's own split into training and test clips, in place of
            cross-validation.
        learners: The methods to train, such as `timeline`, `descriptors`, `probe`, `cdtd`, `i3d`,
            `x3d` or a key of `models`. The first makes the saved model. If the clips are intervals
            of longer recordings, the default is `[timeline, descriptors]`.
        background: The class that a timeline gives to all time that has no label. With `null`, the
            timeline is neither trained nor scored on that time.
        model_streams: What the saved model reads, such as `flow`, `mhi` or `flow_mhi`. With `null`,
            it reads all the motion that the study stores. A timeline cannot choose.
        recipe: What to extract: the name of a built-in recipe, a YAML file, or a recipe's keys. A
            file or keys change only what they name in the recipe `study`, which is the default.
        sensor: What filmed the clips: `camera`, `depth`, `thermal` or `events`. It replaces the
            recipe's `sensor`.
        strength: The strength of protection, in place of the recipe's. It needs a protected recipe,
            such as `private`.
        sweep: Further strengths of protection to measure, beside unprotected flow and MHI.
        size: The side, in pixels, of all the frames that learners read. A smaller size is faster.
            With `null`, the recipe's sizes apply.
        set: Config keys to change for this study alone, written with dots, as in
            `{recipe.fps: 25}`.
    """

    dataset: str
    sensitive: Names = []
    group: str | None = None
    recording: str | None = None
    folds: int = Field(3, ge=2, le=100)
    split: bool = False
    learners: Annotated[Names, Field(min_length=1)] = ["descriptors", "probe"]
    background: ClassName | None = None
    model_streams: str | None = None
    recipe: str | dict[str, Any] | None = None
    sensor: SensorName | None = None
    strength: Strength | None = None
    sweep: Annotated[list[Strength], Field(max_length=12)] = []
    size: Annotated[int, Field(ge=16, le=1024)] | None = None
    set: dict[str, Any] = {}

    @property
    def names_learners(self) -> bool:
        """Whether the user has chosen its `learners`."""
        return "learners" in self.model_fields_set


class AuditSettings(Settings):
    """The key `audit`.

    Attributes:
        attackers: The learners that try to tell a sensitive column from motion. Together they are
            called the panel. A study adds those of its own learners that can join it. Leaving an
            attacker out can only make your footage look more private.
        not_in_tables: The attackers that are too slow for the papers' tables, whose rows `combined`
            and `strongest` then go without them. The task `audit` always uses all attackers.
        permutations: The least number of times that the values are shuffled to find a p-value. A
            study uses more if its correction for many tests needs smaller p-values.
        together: Whether one job attacks flow, the MHI and both, so that nothing is fitted twice. A
            study always does this.
    """

    attackers: Annotated[Names, Field(min_length=1)]
    not_in_tables: Names = []
    permutations: int = Field(ge=19, le=9999)
    together: bool = False


class Report(Settings):
    """The key `report`.

    Attributes:
        tables: The tables that `results/report.html` shows. With `null`, it shows all.
        show_rgb: Whether figures may show the clips' own frames, in which people can be seen.
            Otherwise they show motion history images.
        min_fit: How well a network must do on its own training clips to count as having learnt, as
            a share of the way from chance to 100%. The results of a network that falls short are
            marked. 0 turns the check off.
    """

    tables: Names | None
    show_rgb: bool
    min_fit: Share


class Extraction(Settings):
    """The key `extraction`: how stores are filled.

    Attributes:
        backend: The library that computes Farnebäck's flow. `auto` is `torch` where there is a GPU,
            and otherwise `numba`. With `torch` or `auto`, extraction jobs ask for a GPU.
        max_failed: The share of the clips that may be skipped because they cannot be read. If more
            are skipped, extraction fails and keeps its work.
        clips_per_job: The largest number of clips that a job extracts, on average. A smaller number
            gives more jobs, which can run side by side.
    """

    backend: BackendChoice
    max_failed: Share
    clips_per_job: PositiveInt


class Config(DataConfig):
    """The whole config. It inherits the keys `data_root`, `datasets` and `benchmarks`.

    Attributes:
        preset: The preset, which chooses the benchmarks and the sizes of models. `demo` uses
            generated footage and small models, for a laptop. `paper` uses the papers' datasets and
            settings.
        seed: The seed of every training run, every sample of clips and every few-shot episode.
        splits: The largest number of splits or folds over which a table's figure is averaged.
        roles: The benchmarks that the papers' tables are about. A table names a role, and this key
            says which benchmarks play it. Each role but `pretraining` takes one name, or a list.
        recipe: The recipe says what is extracted from each clip: optical flow, motion history
            images (MHI) or both, and at what size. A file for `--recipe` has the same keys. The
            defaults below are those of the papers' tables. `motion extract` and `motion study`
            start from built-in recipes that have other values.
        frames: The frames that the RGB baselines see. They are kept in `cache/`, and never in a
            store.
        crop: The height and width of the part of each stream that a network sees. One number means
            a square. The part is chosen at random in training, and centred in tests. It must fit in
            the stored size. A model that has `preprocessing` takes no crop.
        text: How the names and descriptions of classes become the vectors with which a network's
            output is compared.
        models: The networks, each under a name that any table or study can use as a method.
        training: How networks are trained. Each key is one stage, which is one kind of training.
        ablation: The size of the experiments in Tables 8 to 11, which train from scratch on a few
            clips.
        features: The encoders whose features the linear probe, CDTD and zero-shot CLIP read. A row
            of a table chooses one by its name. An entry has either a `library` and a `name`, or a
            `model`, or `files`. An entry that you give replaces the whole entry of that name.
        cdtd: The settings of CDTD (causal domain-invariant temporal dynamics), which learns new
            actions from a few clips. Its first phase learns from base classes, and its second phase
            adapts to novel classes.
        timeline: The settings of timeline models, which label every moment of a long recording.
        studies: Studies of your own footage, each under a name of your choice. A study measures
            what motion recognises and what it reveals, and saves a model. `motion study` writes
            such an entry from its options.
        study_input: Config keys to change in all studies, written with dots. They apply to the
            learners that read the recipe `study`. The key `recipe` in it changes keys of that
            recipe, and the crops follow.
        audit: The settings of the audit, which measures what motion reveals about people.
        report: What the reports show.
        extraction: How the workflow fills stores with flow and MHI.
        compute: Your GPUs, and the names and limits of your Slurm cluster.
        resources: What a job asks for at its first attempt, under the name of its rule. Each retry
            asks for twice the memory and time, up to the limits in `compute`.
            `snakemake --list-rules` says what each rule does.
        published: Further figures from papers, to quote beside the measured ones. A figure is shown
            only in a table that has measured the same setting. `config/published.yaml` has
            examples.
    """

    preset: str
    seed: NonNegativeInt
    splits: PositiveInt
    roles: Roles
    recipe: Recipe
    frames: Rgb
    crop: dict[Kind, Size]
    text: Text
    models: dict[Name, Model]
    training: Stages
    ablation: Ablation
    features: dict[Name, FrozenEncoder]
    cdtd: CdtdSettings
    timeline: Timeline
    studies: dict[Name, Study]
    study_input: dict[str, Any]
    audit: AuditSettings
    report: Report
    extraction: Extraction
    compute: Compute
    resources: dict[str, Resources]
    published: list[PublishedFigures]

    def streams(self) -> dict[Kind, Stream]:
        """Return the recipe's streams, and the RGB frames that are framed like them."""
        rgb = RgbStream(**dict(self.frames), **self.recipe.resolved_framing())
        return self.recipe.streams() | {rgb.kind: rgb}

    def benchmarks_of(self, role: str | None, where: str) -> list[str]:
        """Return the benchmarks that a role is bound to.

        Args:
            role: A role, or a benchmark's own name. None gives one empty name.
            where: What names the role, for the message if there is none of that name.
        """
        if role is None:
            return [""]
        roles = self.roles.benchmark_lists()
        require(role, [*roles, *self._benchmark_names()], where, "role or benchmark")
        return roles.get(role, [role])

    def has_private_name(self, dataset: str) -> bool:
        """Tell whether a dataset is a study's own footage.

        That is named after a file or a folder, which may be a person's, so results do not name it.
        """
        studied = {self.benchmark(study.dataset).dataset for study in self.studies.values()}
        return dataset in studied and self.datasets[dataset].format_class.is_user_footage()

    def public_name(self, dataset: str) -> str:
        """Return what to call a dataset in the reason for an unavailable figure."""
        return "the dataset" if self.has_private_name(dataset) else dataset

    def _benchmark_names(self) -> list[str]:
        """A dataset's name stands for the benchmark of all its clips."""
        return [*self.benchmarks, *self.datasets]

    @model_validator(mode="after")
    def _roles_are_bound(self) -> Self:
        for role, names in self.roles.benchmark_lists().items():
            for name in names:
                require(name, self._benchmark_names(), f"roles.{role}", "benchmark")
        pretraining = self.roles.pretraining
        if isinstance(pretraining, dict):
            for name in pretraining:
                require(name, list(self.models), "roles.pretraining", "model")
        elif pretraining is not None and pretraining.lower() != "none":
            require(pretraining, self._benchmark_names(), "roles.pretraining", "benchmark")
        return self

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        benchmarks = self._benchmark_names()
        for name in self.text.descriptions:
            require(name, benchmarks, "text.descriptions", "benchmark")
        for name, features in self.features.items():
            if features.model:
                require(features.model, list(self.models), f"features.{name}.model", "model")
            for dataset in features.files:
                require(dataset, list(self.datasets), f"features.{name}.files", "dataset")
        for name, study in self.studies.items():
            require(study.dataset, benchmarks, f"studies.{name}.dataset", "dataset")
            if study.model_streams is not None:
                key = f"studies.{name}.model_streams"
                require(study.model_streams, list(STREAM_SETS), key, "choice")
        for name in self.resources:
            require(name, list(RULES), "resources", "rule")
        return self

    @model_validator(mode="after")
    def _crops_fit(self) -> Self:
        for kind, stream in self.streams().items():
            crop = self.crop[kind]
            if crop[0] > stream.size[0] or crop[1] > stream.size[1]:
                raise ValueError(
                    f"crop.{kind}, {crop}, is larger than the stored size, {stream.size}"
                )
        return self
