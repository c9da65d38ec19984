"""The job that measures a model's cost at batch 1. It needs no data and no weights."""

import statistics
import time
from itertools import accumulate

import torch
from torch.profiler import ProfilerActivity, profile
from torch.utils.flop_counter import FlopCounterMode

from models.core.device import claim_device, to_device
from models.networks.inputs import Inputs
from models.networks.network import Network
from models.networks.settings import NetworkConfig
from models.training.settings import ProfileSpec
from motion.core.job import Context, run_job
from motion.core.scores import save_measurements

NO_GPU = "no GPU was used"
CPU_RUNS = 3
GPU_WARMUP_RUNS = 10
GPU_RUNS = 50
FLOPS_PER_GMAC = 2e9  # a multiplication and an addition each
BYTES_PER_MB = 1e6


def untrained_network(config: NetworkConfig) -> Network:
    """Return a network in evaluation mode. Its texts are noise, as wide as its embedding."""
    bank = None
    if config.text_encoder:
        n_classes = len(config.classes)
        vectors = torch.randn(n_classes, config.architecture.embedding)
        bank = {"vectors": vectors, "shares": torch.eye(n_classes)}
    return Network(config, bank).eval()


def random_inputs(config: NetworkConfig, n_clips: int = 1) -> Inputs:
    """Return noise in the shape of a network's inputs."""
    inputs: Inputs = {}
    for kind, stream in config.streams.items():
        height, width = config.input_size(kind)
        n_frames = config.input_frames(kind)
        inputs[kind] = torch.rand(n_clips, stream.channels, n_frames, height, width)
    return inputs


@torch.no_grad()
def main(spec: ProfileSpec, context: Context) -> None:
    """Measure a network's size, work, memory and time: on one CPU thread, and on any GPU."""
    device = claim_device(context)
    network = untrained_network(spec.network)
    inputs = random_inputs(spec.network)
    torch.set_num_threads(1)
    costs: dict[str, float | str] = {
        "parameters_m": sum(weight.numel() for weight in network.parameters()) / 1e6,
        "gmacs": _count_gmacs(network, inputs),
        "cpu_memory_mb": _peak_cpu_bytes(network, inputs) / BYTES_PER_MB,
        "cpu_ms": _median_milliseconds(network, inputs, CPU_RUNS),
        "gpu_ms": NO_GPU,
        "gpu_memory_mb": NO_GPU,
    }
    if device.type == "cuda":
        network.to(device)
        inputs = to_device(inputs, device)
        with torch.autocast("cuda"):
            _median_milliseconds(network, inputs, GPU_WARMUP_RUNS)
            torch.cuda.reset_peak_memory_stats()
            costs["gpu_ms"] = _median_milliseconds(network, inputs, GPU_RUNS)
        costs["gpu_memory_mb"] = torch.cuda.max_memory_allocated() / BYTES_PER_MB
    save_measurements(context.output, {"": costs})


def _count_gmacs(network: Network, inputs: Inputs) -> float:
    with FlopCounterMode(display=False) as counter:
        network.predict(inputs)
    return counter.get_total_flops() / FLOPS_PER_GMAC


def _median_milliseconds(network: Network, inputs: Inputs, n_runs: int) -> float:
    seconds = []
    for _ in range(n_runs):
        started = time.perf_counter()
        for probabilities in network.predict(inputs).values():
            probabilities.cpu()  # waits for a GPU
        seconds.append(time.perf_counter() - started)
    return 1000 * statistics.median(seconds)


def _peak_cpu_bytes(network: Network, inputs: Inputs) -> int:
    """Return the size of the weights and the clip, plus the most that torch allocates beyond."""
    with profile(activities=[ProfilerActivity.CPU], profile_memory=True) as record:
        network.predict(inputs)
    changes = []  # when memory was allocated or freed, and how much
    for event in record.profiler.kineto_results.events():
        if event.name() == "[memory]":
            changes.append((event.start_ns(), event.nbytes()))
    peak: int = max(accumulate(n_bytes for _, n_bytes in sorted(changes)))
    held = [*network.state_dict().values(), *inputs.values()]
    return sum(tensor.nbytes for tensor in held) + peak


if __name__ == "__main__":
    run_job(ProfileSpec, main)
