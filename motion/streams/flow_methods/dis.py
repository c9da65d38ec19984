"""Dense inverse search (DIS; Kroeger et al. 2016), which follows fast limbs further."""

import numpy as np

from motion.streams.flow_methods.base import FlowMethod


class DenseInverseSearch(FlowMethod):
    """OpenCV computes it on the CPU, at its `medium` preset, whatever the back end."""

    name = "dis"

    def between(self, before: np.ndarray, after: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        from motion.kernels.dis import dis_flow

        return np.stack([dis_flow(before[first], after[second]) for first, second in pairs])
