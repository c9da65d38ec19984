"""The settings of training, and the specs of the jobs that train and evaluate networks."""

import math
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from models.core.examples import Example, Source
from models.networks.settings import Head, NetworkConfig
from motion.core.settings import Settings

EPOCHS_FOLDER = "epochs"  # beside a run's model, where each epoch's weights are kept
BASE_CLIPS = 100  # so many training clips get `base_steps`

Share = Annotated[float, Field(ge=0, le=1)]


class Augmentation(Settings):
    """The random changes to training clips.

    Attributes:
        flip: The probability that a clip is mirrored from left to right.
        flip_until: The share of the training after which flips end, so that classes that differ
            only in left and right can still be learnt.
        affine: The probability that a clip is warped by a turn, a shear, a zoom and a shift.
        full_affine: Whether a warp always has all four parts. If not, each part has its own chance.
        affine_range: The factor by which the range of each part of a warp is multiplied.
        time_crop: The largest share of a clip's duration that is cut away.
        drop: The largest probability that a frame is set to zero. Each clip draws its own
            probability, from 0 to this.
        mixup: The probability that each clip of a batch is blended with its neighbour. Their labels
            are blended too.
        random_crop: Whether clips are cropped at a random place. If not, they are cropped at the
            centre.
    """

    flip: Share = 0
    flip_until: Share = 1
    affine: Share = 0
    full_affine: bool = False
    affine_range: Annotated[float, Field(gt=0, le=3)] = 1
    time_crop: Annotated[float, Field(ge=0, lt=1)] = 0
    drop: Share = 0
    mixup: Share = 0
    random_crop: bool = True

    @property
    def changes_nothing(self) -> bool:
        """Whether training sees each clip exactly as a test does."""
        return not any(
            [self.flip, self.affine, self.time_crop, self.drop, self.mixup, self.random_crop]
        )

    def at_progress(self, progress: float) -> Self:
        """Return the settings that apply once this share of the training is done."""
        if progress < self.flip_until:
            return self
        return self.model_copy(update={"flip": 0})


class Training(Settings):
    """How a model is trained: by AdamW, with a linear warm-up and a cosine decay.

    Attributes:
        epochs: The number of passes over the training clips. Set it to `null` to use `base_steps`.
        base_steps: The number of steps for 100 training clips, if `epochs` is `null`. The steps
            grow with the square root of the number of clips, so 400 clips get twice as many.
        batch: The number of clips in one step, over all GPUs. It must divide by their number.
        learning_rate: The learning rate of AdamW at the end of the linear warm-up. A cosine decay
            follows.
        final_learning_rate: The learning rate at the last step.
        muon_rate: If this is set, Muon (Jordan et al. 2024) trains the convolutions at this rate,
            on a schedule of the same shape. AdamW trains the other weights.
        fine_tuning_rate: If this is set, a network that starts from published or saved weights is
            trained by AdamW alone at this rate, so that it keeps what it knows.
        warmup_steps: The length of the warm-up, in steps.
        warmup_epochs: Further warm-up, in epochs. It is added to `warmup_steps`.
        weight_decay: The optimiser's weight decay.
        gradient_clip: The largest norm of all gradients together. With `null`, they are not
            clipped.
        mixed_precision: Whether a GPU computes in the type that `half_precision` names. It has no
            effect on a CPU.
        half_precision: The 16-bit type of mixed precision.
        batch_norm_momentum: The momentum of batch normalisation, in place of the model's own. I3D's
            own 0.01 lags too far behind in a training of a few hundred steps.
        augmentation: The random changes that are made to training clips.
    """

    epochs: PositiveInt | None = None
    base_steps: PositiveInt | None = None
    batch: int = Field(ge=2)
    learning_rate: PositiveFloat
    final_learning_rate: NonNegativeFloat
    muon_rate: PositiveFloat | None = None
    fine_tuning_rate: PositiveFloat | None = None
    warmup_steps: NonNegativeInt = 0
    warmup_epochs: NonNegativeInt = 0
    weight_decay: NonNegativeFloat
    gradient_clip: PositiveFloat | None = None
    mixed_precision: bool = True
    half_precision: Literal["float16", "bfloat16"] = "float16"
    batch_norm_momentum: Annotated[float, Field(gt=0, le=1)] | None = None
    augmentation: Augmentation = Augmentation()

    def for_fine_tuning(self) -> Self:
        """Return the settings for weights that hold more than these clips could teach again."""
        if not self.fine_tuning_rate:
            return self
        return self.model_copy(update={"learning_rate": self.fine_tuning_rate, "muon_rate": None})

    def epochs_for(self, n_clips: int, steps_per_epoch: int) -> int:
        """Return the number of epochs for so many training clips."""
        if self.epochs:
            return self.epochs
        assert self.base_steps is not None
        n_steps = self.base_steps * math.sqrt(n_clips / BASE_CLIPS)
        return math.ceil(n_steps / steps_per_epoch)

    @model_validator(mode="after")
    def _check_length(self) -> Self:
        if not (self.epochs or self.base_steps):
            raise ValueError("training needs `epochs` or `base_steps`")
        return self


class Pretraining(Training):
    """How motion is aligned with texts (Eq. 8).

    Attributes:
        text_mode: The text towards which a clip's vector is pulled. `label` is its class's name,
            `averaged` is the mean of its class's texts, and `multi_positive` is each of those texts
            (the motion paper's Eq. 7).
        adapter: Whether the texts' vectors pass through a small network that is trained too.
        mixing: With which other clip of its batch a clip's vector is blended, for the mixing loss.
            `plain` takes any clip, and `semantic` takes one whose class has a similar text. `none`
            turns the loss off.
        text_weight: The weight of the loss that aligns clips with texts.
        class_weight: The weight of the class head's cross-entropy.
        mixing_weight: The weight of the mixing loss.
        adapter_weight: The weight of the penalty that keeps adapted texts near the original ones.
        label_smoothing: The share of each label that is spread over all classes.
        frozen: Whether only the heads are trained. The encoder's weights and its batch
            normalisation statistics then stay as they are.
        predicting_head: Which head of the trained network gives the label. `text` takes the class
            with the nearest text. `class` suits classes whose names are alike in meaning, and the
            text head then still serves `motion-predict --labels`.
    """

    text_mode: Literal["label", "averaged", "multi_positive"]
    adapter: bool
    mixing: Literal["none", "plain", "semantic"]
    text_weight: NonNegativeFloat
    class_weight: NonNegativeFloat
    mixing_weight: NonNegativeFloat
    adapter_weight: NonNegativeFloat
    label_smoothing: Share = 0
    frozen: bool = False
    predicting_head: Head = "text"


class Adaptation(Training):
    """How a network is adapted to another domain. A step has `batch` clips from each domain.

    Attributes:
        domain_weight: The weight of the loss of the discriminator, which tries to tell the two
            domains apart.
        entropy_weight: The weight of the entropy of the predictions for the target domain.
        text_head: Whether the network has a text head beside its class head.
    """

    domain_weight: NonNegativeFloat
    entropy_weight: NonNegativeFloat
    text_head: bool = True


class Attack(Training):
    """How a network is trained to tell people's attributes.

    Attributes:
        draws: The number of frames that are drawn from each clip in an epoch.
        repeats: How many times a drawn frame is repeated to make a video network's input. With
            `null`, the network sees the whole clip.
        test_frames: The number of frames of a test clip whose scores are averaged.
        class_balance: How much more the clips of rare values weigh, as the β of Cui et al. 2019. At
            0, all clips weigh the same. Near 1, all values weigh the same.
        keep_epochs: Whether the weights of every epoch are kept, so that a table can pick the best.
        jointly: Whether one network predicts all the attributes that a table attacks, in place of
            one network for each.
    """

    draws: PositiveInt
    repeats: PositiveInt | None
    test_frames: PositiveInt = 1
    class_balance: float = Field(0.0, ge=0, lt=1)
    keep_epochs: bool = False
    jointly: bool = False


class RunSpec(Settings):
    """All that a training job is told. It names no test clip, and no label that it may not use.

    Attributes:
        module: The job that takes this kind of spec.
        network: What is trained.
        source: The labelled training clips.
        mirror: Pairs of classes that are each other's mirror image, so that a flip swaps them.
        text_bank: The bank of the text head. With none, the network has no such head.
        start: A saved model to start from.
        weights: The published weights of the backbone, to start from.
    """

    module: ClassVar[str]

    network: NetworkConfig
    seed: NonNegativeInt
    source: Source
    mirror: list[tuple[str, str]] = []
    text_bank: Path | None = None
    start: Path | None = None
    weights: Path | None = None

    def examples(self) -> list[Example]:
        """Return every example that the run trains on, with or without its label."""
        return self.source.examples()


class PretrainSpec(RunSpec):
    """A run that learns actions from labelled clips: pretraining, few shots, or a study's."""

    module = "models.training.supervised"

    training: Pretraining


class AdaptSpec(RunSpec):
    """A run that adapts to the unlabelled clips of `target`."""

    module = "models.training.adapt"

    training: Adaptation
    target: Source

    def examples(self) -> list[Example]:
        """Return the examples of both domains."""
        return self.source.examples() + self.target.examples()


class AttackSpec(RunSpec):
    """A run that learns the attributes in its network's config."""

    module = "models.training.attack"

    training: Attack


class EvaluationSpec(Settings):
    """What the job `models.training.evaluate` is told.

    Attributes:
        model: The saved network.
        source: The test clips.
        seed: Chooses the frame of each clip, where a single-frame model sees only one.
        frames: How many frames of each clip a single-frame model sees.
        each_epoch: Whether every epoch that the run kept is scored, in place of the final weights.
        classes: For zero-shot scores, the classes to choose from.
        text_bank: The bank of those classes.
    """

    model: Path
    source: Source
    seed: NonNegativeInt
    frames: PositiveInt = 1
    each_epoch: bool = False
    classes: list[str] = []
    text_bank: Path | None = None


class ProfileSpec(Settings):
    """What the job `models.training.profile` is told: the network whose cost it measures."""

    network: NetworkConfig
