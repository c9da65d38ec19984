"""The settings of CDTD and of its jobs. This module imports no torch, so the planner can."""

from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from models.features.settings import FeatureSource
from models.settings import SavedModel, Training
from motion.scores import LABEL
from motion.settings import Settings

# `linear` is the probe on frame-averaged features, and `linear_u` joins z^u to them.
Head = Literal["ce", "nce", "linear", "linear_u"]
Part = Literal["encoder", "estimator", "decoder", "transition"]


class Dynamics(Settings):
    """d, l, S and β of the paper. `prior` names what the prior of a latent is given."""

    latents: PositiveInt = 12
    lag: PositiveInt = 1
    experts: PositiveInt = 35
    hidden: PositiveInt = 256
    prior_hidden: PositiveInt = 64
    prior: Literal["history_and_domain", "history", "domain", "normal"] = "history_and_domain"
    domain_sees: Literal["past", "present"] = "past"
    kl_weight: NonNegativeFloat = 0.02
    first_kl_weight: NonNegativeFloat = 0.02  # for the frames that have no history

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

    Where a stage lists several lengths, the best on held-out base classes is used.
    """

    adapts: list[Part] = ["encoder", "estimator"]
    representation_steps: list[NonNegativeInt] = Field(min_length=1)
    classifier_steps: list[NonNegativeInt] = Field(min_length=1)
    learning_rate: PositiveFloat
    weight_decay: NonNegativeFloat


class CdtdBlueprint(SavedModel):
    """`outputs` is the number of classes, or for `nce` the width of the texts."""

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


class Problem(Settings):
    """Episodes of `ways` classes, whose support clips are drawn from `pool`.

    With `queries`, there is one episode of all classes, and all of `pool` is its support.
    """

    pool: FeatureSource
    classes: list[str]
    text_bank: Path | None = None
    queries: FeatureSource | None = None
    ways: PositiveInt = 5
    shots: PositiveInt = 1
    episodes: PositiveInt = 1


class EpisodesSpec(Settings):
    """`choice` is made of held-out base classes, and is needed if there are lengths to choose."""

    model: Path
    head: Head
    few_shot: FewShot
    problem: Problem
    choice: Problem | None = None
    question: str = LABEL
    seed: NonNegativeInt


class KnownAnswer(Settings):
    """The benchmark of TDRL (Yao et al. 2022), whose true latents are known."""

    sequences: PositiveInt
    held_out: PositiveInt
    dynamics: Dynamics
    training: Training


class KnownAnswerSpec(KnownAnswer):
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
