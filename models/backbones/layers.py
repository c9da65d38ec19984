"""What makes the video backbones' convolutions quick, and changes none of their results."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def lay_out_kernels(model: nn.Module, channels_last: bool = True) -> None:
    """Choose the order in which each convolution's kernel lies in memory.

    A convolution's output follows its kernel, and later layers follow their input. So this decides
    for the whole model. cuDNN, oneDNN and torch's pools all work fastest with the channels last.
    An input cannot ask for that if it has only one channel, as MHI does.
    """
    for layer in model.modules():
        if isinstance(layer, nn.Conv2d | nn.Conv3d):
            last = torch.channels_last if isinstance(layer, nn.Conv2d) else torch.channels_last_3d
            layout = last if channels_last else torch.contiguous_format
            kernel = layer.weight.detach()
            layer.weight.data = torch.empty_like(kernel, memory_format=layout).copy_(kernel)


class CentredConv3d(nn.Conv3d):
    """A convolution with no bias, and with zeros for half of its odd kernel on every side.

    On a single frame, all of the kernel but its middle step meets those zeros. The frame is then
    convolved as a picture, in half of the time.
    """

    def __init__(
        self,
        inputs: int,
        outputs: int,
        kernel: tuple[int, int, int],
        stride: tuple[int, int, int] = (1, 1, 1),
    ) -> None:
        super().__init__(inputs, outputs, kernel, stride, centred_padding(kernel), bias=False)

    def forward(self, clips: Tensor) -> Tensor:
        """Map clips [B, inputs, T, H, W] to [B, outputs, steps, height, width]."""
        if clips.shape[2] > 1 or self.kernel_size[0] == 1:
            return super().forward(clips)
        middle, *padding = centred_padding(self.kernel_size)
        kernel = self.weight.select(2, middle)
        pictures = functional.conv2d(clips.squeeze(2), kernel, None, self.stride[1:], padding)
        return pictures.unsqueeze(2)


def centred_padding(kernel: tuple[int, ...]) -> tuple[int, int, int]:
    """Return the padding in time, height and width that centres an odd kernel on each pixel."""
    return kernel[0] // 2, kernel[1] // 2, kernel[2] // 2
