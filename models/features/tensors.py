"""Features as the training loop loads them."""

from collections.abc import Sequence

import numpy as np
import torch

from models.data import Inputs
from models.features.files import Features


class FeatureTensors(Features):
    def load(self, numbers: Sequence[int], moments: np.ndarray | None = None) -> Inputs:
        return {"features": torch.from_numpy(self.array(numbers))}
