"""R(2+1)D against torchvision's."""

import torch
import torchvision

from models.backbones.r2plus1d import R2Plus1D


@torch.no_grad()
def test_r2plus1d_takes_torchvisions_weights_and_gives_its_features():
    theirs = torchvision.models.video.r2plus1d_18().eval()
    theirs.fc = torch.nn.Identity()
    ours = R2Plus1D().eval()
    ours.model.load_state_dict(theirs.state_dict())
    clip = torch.rand(1, 3, 4, 32, 32)
    mean = torch.tensor([0.43216, 0.394666, 0.37645]).view(3, 1, 1, 1)
    std = torch.tensor([0.22803, 0.22145, 0.216989]).view(3, 1, 1, 1)
    torch.testing.assert_close(ours.pooled(clip), theirs((clip - mean) / std), atol=1e-4, rtol=1e-4)
