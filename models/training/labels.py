"""Give a batch of training clips its class labels, and augment both together."""

import torch
from torch import Tensor, nn

from models.networks.inputs import Inputs
from models.training.augment import augment_labelled
from models.training.batches import Batch
from models.training.clips import StoredClips
from models.training.settings import Augmentation, RunSpec
from motion.core.errors import InputError, a_few


class LabelledAugmenter(nn.Module):
    """Turns a batch of `clips` into augmented inputs and soft labels.

    It is a module so that its labels move to the device with the objective that holds it.

    Raises:
        InputError: If one of the network's classes has no clip.
    """

    labels: Tensor  # the class number of each clip
    mirror_classes: Tensor  # the number of each class's mirror image

    def __init__(self, spec: RunSpec, clips: StoredClips, augmentation: Augmentation) -> None:
        super().__init__()
        self.config = spec.network
        self.augmentation = augmentation
        class_numbers = {name: number for number, name in enumerate(spec.network.classes)}
        names = [str(example.label) for example in clips.examples]
        missing = sorted(set(class_numbers) - set(names))
        if missing:
            raise InputError(f"extraction skipped every training clip of {a_few(missing)}")

        mirror_images = dict(spec.mirror) | {right: left for left, right in spec.mirror}
        labels = [class_numbers[name] for name in names]
        mirror_classes = [class_numbers[mirror_images.get(name, name)] for name in class_numbers]
        self.register_buffer("labels", torch.tensor(labels), persistent=False)
        self.register_buffer("mirror_classes", torch.tensor(mirror_classes), persistent=False)

    def one_hot(self, batch: Batch) -> Tensor:
        """Return a batch's labels before any augmentation, as floats [B, classes]."""
        n_classes = len(self.mirror_classes)
        return nn.functional.one_hot(self.labels[batch.indices], n_classes).float()

    def forward(self, batch: Batch, progress: float) -> tuple[Inputs, Tensor]:
        """Return inputs and soft labels [B, classes], once this share of the training is done."""
        augmentation = self.augmentation.at_progress(progress)
        labels = self.one_hot(batch)
        return augment_labelled(
            batch.stored, self.config, augmentation, labels, self.mirror_classes
        )
