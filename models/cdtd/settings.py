"""The settings of CDTD and of its jobs. This module imports no torch, so the planner can."""

from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from models.core.settings import Share, Training
from models.features.settings import BackboneTraining, FeatureSource, Problem
from motion.core.settings import Recorded, Settings
from motion.predict.settings import ModelConfig

# `linear_u` is the linear probe on a clip's mean feature, joined with its mean z^u.
# `clip` starts from CLIP's zero-shot answer.
Head = Literal["ce", "nce", "linear_u", "clip"]
Part = Literal["encoder", "estimator", "decoder", "transition"]
Process = Literal["tdrl", "changing_domain"]


class Dynamics(Recorded):
    """d, l, S and β of the paper. `prior` names what the prior of a latent is given."""

    format_1 = "latents lag experts hidden prior_hidden prior domain_sees kl_weight first_kl_weight"

    latents: PositiveInt = 12
    lag: PositiveInt = 1
    experts: PositiveInt = 35
    hidden: PositiveInt = 256
    prior_hidden: PositiveInt = 64
    prior: Literal["history_and_domain", "history", "domain", "normal"] = "history_and_domain"
    domain_sees: Literal["past", "present"] = "past"
    kl_weight: NonNegativeFloat = 0.02
    first_kl_weight: NonNegativeFloat = 0.02  # for the frames that have no history
    reconstruction: Literal["sum", "mean"] = "sum"  # of the squared errors, over the features

    @property
    def uses_history(self) -> bool:
        return "history" in self.prior

    @property
    def uses_domain(self) -> bool:
        return "domain" in self.prior

    @property
    def loss_weights(self) -> dict[str, float]:
        return {"reconstruction": 1, "kl": self.kl_weight, "first_kl": self.first_kl_weight}


class FewShot(Settings):
    """The second phase. Each stage takes full-batch AdamW steps on the support clips.

    Of the values in each list, the best on held-out base classes is used, or the first of equals.
    """

    adapts: list[Part] = ["encoder", "estimator"]
    representation_steps: list[NonNegativeInt] = Field(min_length=1)
    classifier_steps: list[NonNegativeInt] = Field(min_length=1)
    learning_rate: PositiveFloat
    weight_decay: NonNegativeFloat
    # The `clip` head takes no steps, and has these in their place.
    text_weight: list[NonNegativeFloat] = Field(min_length=1)
    penalty: list[PositiveFloat] = Field(min_length=1)
    latent_weight: list[NonNegativeFloat] = Field(min_length=1)

    def head_settings(self, head: Head) -> list[dict[str, Any]]:
        """Return each way to fit a head that there is to choose from."""
        own = {"linear_u": [], "clip": ["text_weight", "penalty", "latent_weight"]}
        names = own.get(head, ["classifier_steps"])
        every = product(*(getattr(self, name) for name in names))
        return [dict(zip(names, values, strict=True)) for values in every]

    def has_choice(self, head: Head) -> bool:
        return len(self.representation_steps) * len(self.head_settings(head)) > 1


class CdtdConfig(ModelConfig):
    """`outputs` is the number of classes, or for `nce` the width of the texts."""

    format_1 = "format usual_seconds longest_seconds kind dynamics features steps head outputs"

    kind: Literal["cdtd"] = "cdtd"
    dynamics: Dynamics
    features: PositiveInt
    steps: PositiveInt
    head: Head | None = None
    outputs: NonNegativeInt = 0


class DynamicsSpec(Settings):
    """The first stage of the first phase. It is told no labels."""

    dynamics: Dynamics
    training: Training
    source: FeatureSource
    seed: NonNegativeInt


class ClassifierSpec(Settings):
    """The second stage of the first phase."""

    start: Path
    head: Literal["ce", "nce"]
    training: Training
    source: FeatureSource
    classes: list[str]
    text_bank: Path | None = None
    seed: NonNegativeInt


class ClassifierTestSpec(Settings):
    """For each target: its classifier, its classes and, for the `nce` head, their texts."""

    models: dict[str, Path]
    classes: dict[str, list[str]]
    text_banks: dict[str, Path] = {}
    test: FeatureSource


class EpisodesSpec(Settings):
    """`choice` holds how each setting did on held-out base classes, if there are several."""

    model: Path
    head: Head
    few_shot: FewShot
    problem: Problem
    choice: Path | None = None
    seed: NonNegativeInt


class KnownAnswer(Settings):
    """Sequences whose true latents are known. `dynamics` holds changes to `cdtd.dynamics`."""

    process: Process = "tdrl"
    solver: Literal["cdtd", "fastica"] = "cdtd"
    sequences: PositiveInt
    held_out: PositiveInt
    dynamics: dict[str, Any]
    training: Training


class CdtdSettings(Settings):
    backbone: BackboneTraining
    dynamics: Dynamics
    representation: Training
    classifier: Training
    few_shot: FewShot
    held_out_share: Share
    choice_episodes: PositiveInt
    ways: Annotated[int, Field(ge=2)]
    episodes: PositiveInt
    known_answer: KnownAnswer

    def known_dynamics(self) -> Dynamics:
        changes = self.known_answer.dynamics
        return Dynamics.parse(dict(self.dynamics) | changes, "cdtd.known_answer.dynamics")


class KnownAnswerSpec(Settings):
    """With no `dynamics`, FastICA takes the model's place."""

    process: Process
    sequences: PositiveInt
    held_out: PositiveInt
    dynamics: Dynamics | None
    training: Training
    seed: NonNegativeInt


class ComparisonSpec(Settings):
    """Two models, trained apart on base and on novel clips."""

    base_model: Path
    novel_model: Path
    base: FeatureSource
    novel: FeatureSource
    seed: NonNegativeInt


class LayersSpec(Settings):
    model: Path
