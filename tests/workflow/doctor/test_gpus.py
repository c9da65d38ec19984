"""The doctor on GPUs that do not fit torch. The driver and the build are stand-ins."""

import pytest
import torch

from tests.commands import stand_in
from workflow.doctor.gpus import check_cudnn, check_torch


@pytest.mark.parametrize(
    ("gpu", "cuda", "message"),
    [
        ("NVIDIA A100, 550.54.15, 8.0", "13.0", "needs driver 580, and this is 550. Run once with"),
        ("Tesla V100, 580.65.06, 7.0", "13.0", "no code for the Tesla V100. Run once with"),
        ("NVIDIA L4, 470.1, 8.9", "12.6", "needs driver 525, and this is 470. Have it updated"),
        ("NVIDIA L4, 580.65.06, 8.9", "13.0", "finds 0 GPU(s)"),
        ("NVIDIA L4, 580.65.06, 8.9", None, "has no GPU code"),
    ],
)
def test_the_driver_and_the_gpu_are_held_against_the_torch_build(
    folder, monkeypatch, gpu, cuda, message
):
    stand_in(folder, monkeypatch, nvidia_smi=f"echo '{gpu}'")
    monkeypatch.setattr(torch.version, "cuda", cuda)
    monkeypatch.setattr(torch._C, "_cuda_getArchFlags", lambda: "sm_75 sm_80 sm_86", raising=False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    (finding,) = check_torch(1, here=True)
    assert finding.level == "problem"
    assert message in finding.text


def test_a_cudnn_that_torch_shuns_for_3d_convolutions_is_a_warning(monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "version", lambda: 91002)
    (finding,) = check_cudnn()
    assert finding.level == "warning"
    assert "has cuDNN 9.10," in finding.text


@pytest.mark.parametrize("version", [90701, 91501, None])
def test_any_other_cudnn_is_no_finding(monkeypatch, version):
    monkeypatch.setattr(torch.backends.cudnn, "version", lambda: version)
    assert list(check_cudnn()) == []
