"""The settings of CDTD and of its jobs. This module imports no torch, so the planner can."""

from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from models.features.settings import BackboneTraining, FeatureSource, Problem
from models.training.settings import Share, Training
from motion.core.settings import Recorded, Settings
from motion.predict.saved.settings import ModelConfig

# `ce` is an MLP of all frames' latents, and `nce` maps each frame's latents to the classes' texts.
# `linear_u` is the linear probe on a clip's mean feature, joined with its mean z^u.
# `clip` starts from CLIP's zero-shot answer.
Head = Literal["ce", "nce", "linear_u", "clip"]
# One way to fit a head: a value from each of its lists in `FewShot`, by the list's name.
HeadSettings = dict[str, Any]
# The modules of the representation.
Part = Literal["encoder", "estimator", "decoder", "transition"]
# The generators in `processes.py`.
Process = Literal["tdrl", "changing_domain"]


class Dynamics(Recorded):
    """The settings of the representation.

    Attributes:
        latents: The number of latent variables of each frame, which is the paper's d.
        lag: The number of earlier frames whose latents the prior is given, which is the paper's l.
        experts: The number of experts in the domain estimator, which is the paper's S.
        hidden: The width of the encoder, the decoder and the classifier.
        prior_hidden: The width of the small networks that make up the prior.
        prior: What the prior of a latent is given: the earlier frames' latents (the history), the
            estimate of the domain (z^u), or both. `normal` is a standard normal prior, which is
            given nothing.
        domain_sees: Whether the prior is given the domain estimate of the frame before (`past`), or
            of the frame itself (`present`).
        kl_weight: The weight of the KL term of the loss, which is the paper's β.
        first_kl_weight: The weight of the KL term on the first `lag` frames, which have no history.
        reconstruction: Whether squared errors are summed or averaged over the features. A sum makes
            the prior weaker, as suits few clips.
    """

    always_written = (
        "latents",
        "lag",
        "experts",
        "hidden",
        "prior_hidden",
        "prior",
        "domain_sees",
        "kl_weight",
        "first_kl_weight",
    )

    latents: PositiveInt = 12
    lag: PositiveInt = 1
    experts: PositiveInt = 35
    hidden: PositiveInt = 256
    prior_hidden: PositiveInt = 64
    prior: Literal["history_and_domain", "history", "domain", "normal"] = "history_and_domain"
    domain_sees: Literal["past", "present"] = "past"
    kl_weight: NonNegativeFloat = 0.02
    first_kl_weight: NonNegativeFloat = 0.02
    reconstruction: Literal["sum", "mean"] = "sum"

    @property
    def uses_history(self) -> bool:
        """Whether the prior is given the latents of earlier frames."""
        return self.prior in ("history_and_domain", "history")

    @property
    def uses_domain(self) -> bool:
        """Whether the prior is given z^u."""
        return self.prior in ("history_and_domain", "domain")

    @property
    def loss_weights(self) -> dict[str, float]:
        """The weight of each term of the negative ELBO."""
        return {"reconstruction": 1, "kl": self.kl_weight, "first_kl": self.first_kl_weight}


class FewShot(Settings):
    """The settings of the second phase, whose stages take full-batch AdamW steps on the support.

    Each list of numbers holds values to try. The best on held-out base classes is used, or the
    first of equals.

    Attributes:
        adapts: The parts of the representation that adapt to the novel classes.
        representation_steps: The numbers of steps to try for adapting those parts.
        classifier_steps: The numbers of steps to try for then fitting the `ce` or the `nce` head.
        learning_rate: The learning rate of AdamW in those steps.
        weight_decay: The weight decay of AdamW in those steps.
        text_weight: For the `clip` head, the weights to try for CLIP's zero-shot answer.
        penalty: For the `clip` head, the penalties to try for its ridge regression.
        latent_weight: For the `clip` head, the weights to try for the latents in its kernel.
    """

    adapts: list[Part] = ["encoder", "estimator"]
    representation_steps: list[NonNegativeInt] = Field(min_length=1)
    classifier_steps: list[NonNegativeInt] = Field(min_length=1)
    learning_rate: PositiveFloat
    weight_decay: NonNegativeFloat
    text_weight: list[NonNegativeFloat] = Field(min_length=1)
    penalty: list[PositiveFloat] = Field(min_length=1)
    latent_weight: list[NonNegativeFloat] = Field(min_length=1)

    def head_settings(self, head: Head) -> list[HeadSettings]:
        """Return every combination of the values that apply to a head."""
        names = {
            "ce": ["classifier_steps"],
            "nce": ["classifier_steps"],
            "linear_u": [],
            "clip": ["text_weight", "penalty", "latent_weight"],
        }[head]
        value_lists = [getattr(self, name) for name in names]
        return [dict(zip(names, values, strict=True)) for values in product(*value_lists)]

    def has_choice(self, head: Head) -> bool:
        """Tell whether there is more than one way to run the second phase with a head."""
        return len(self.representation_steps) > 1 or len(self.head_settings(head)) > 1


class KnownAnswer(Settings):
    """The settings of training on sequences whose true latents are known.

    Attributes:
        process: How the sequences are generated. `tdrl` is the benchmark of Yao et al. 2022. In
            `changing_domain`, each sequence also has a hidden domain.
        solver: The method that tries to recover the latents. `fastica` is a baseline.
        sequences: The number of sequences to train on.
        held_out: The number of further sequences to test on.
        dynamics: The keys of `cdtd.dynamics` that differ in this experiment.
        training: The training on those sequences.
    """

    process: Process = "tdrl"
    solver: Literal["cdtd", "fastica"] = "cdtd"
    sequences: PositiveInt
    held_out: PositiveInt
    dynamics: dict[str, Any]
    training: Training


class CdtdSettings(Settings):
    """The config's section `cdtd`.

    Attributes:
        backbone: The training of an image model on the base classes, for an entry of `features`
            that is `tuned`.
        dynamics: The representation, which models how a few latent variables change from frame to
            frame.
        representation: The training of the representation on the base classes.
        classifier: The training of the classifier on the base classes, which follows that of the
            representation.
        few_shot: The second phase, which adapts to a few clips of each novel class. Each list of
            numbers holds values to try. The value that does best on held-out base classes is used,
            or the first of equals.
        held_out_share: The share of the base classes that are held out to choose among the values
            in `few_shot`.
        choice_episodes: The number of episodes of the held-out classes on which that choice is
            made. An episode is one random draw of classes, with a few training clips of each.
        ways: The number of classes in each episode.
        episodes: The number of episodes over which a table's figure is averaged.
        known_answer: The experiment of `results/cdtd/identifiability.csv`. It tests whether CDTD
            recovers the true latents of generated sequences.
    """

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
        """Return `dynamics` with the changes that `known_answer` makes."""
        values = dict(self.dynamics) | self.known_answer.dynamics
        return Dynamics.parse(values, "cdtd.known_answer.dynamics")


class CdtdConfig(ModelConfig):
    """What a saved CDTD model records.

    Attributes:
        features: The width of the features that it takes, F.
        steps: Their number of steps, T.
        head: Its classifier, or None after the first stage alone.
        outputs: The number of classes, or for `nce` the width of the texts.
    """

    always_written = (
        "format",
        "usual_seconds",
        "longest_seconds",
        "kind",
        "dynamics",
        "features",
        "steps",
        "head",
        "outputs",
    )

    kind: Literal["cdtd"] = "cdtd"
    dynamics: Dynamics
    features: PositiveInt
    steps: PositiveInt
    head: Head | None = None
    outputs: NonNegativeInt = 0


class DynamicsSpec(Settings):
    """The spec of `dynamics.py`. Its source has no labels."""

    dynamics: Dynamics
    training: Training
    source: FeatureSource
    seed: NonNegativeInt


class ClassifierSpec(Settings):
    """The spec of `classify.py`.

    Attributes:
        start: The model that `dynamics.py` left.
        text_bank: The texts of `classes`, for the `nce` head.
    """

    start: Path
    head: Literal["ce", "nce"]
    training: Training
    source: FeatureSource
    classes: list[str]
    text_bank: Path | None = None
    seed: NonNegativeInt


class ClassifierTestSpec(Settings):
    """The spec of `evaluate.py`. Each target has a model, its classes and, for `nce`, texts."""

    models: dict[str, Path]
    classes: dict[str, list[str]]
    text_banks: dict[str, Path] = {}
    test: FeatureSource


class EpisodesSpec(Settings):
    """The spec of `choose.py` and of `episodes.py`.

    Attributes:
        model: The model that the first phase left.
        choice: The output of `choose.py`, which is needed where `few_shot` has a choice.
    """

    model: Path
    head: Head
    few_shot: FewShot
    problem: Problem
    choice: Path | None = None
    seed: NonNegativeInt


class KnownAnswerSpec(Settings):
    """The spec of `known_answer.py`. With no `dynamics`, FastICA takes the model's place."""

    process: Process
    sequences: PositiveInt
    held_out: PositiveInt
    dynamics: Dynamics | None
    training: Training
    seed: NonNegativeInt


class ComparisonSpec(Settings):
    """The spec of `compare.py`: two models, and the base and novel clips that each learnt from."""

    base_model: Path
    novel_model: Path
    base: FeatureSource
    novel: FeatureSource
    seed: NonNegativeInt


class LayersSpec(Settings):
    """The spec of `shapes.py`. The model has a classifier."""

    model: Path
