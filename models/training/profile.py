"""The job that measures a model's cost at batch 1. It needs no data and no weights."""

import statistics
import time
from itertools import accumulate

import torch
from torch.profiler import ProfilerActivity, profile
from torch.utils.flop_counter import FlopCounterMode

from models.core.device import claim_device
from models.core.settings import NetworkConfig, ProfileSpec
from models.networks.network import Network
from models.training.data import Inputs, on_device
from motion.core.job import Context, run_job
from motion.core.scores import save_measurements

NO_GPU = "no GPU was used"


def untrained(config: NetworkConfig) -> tuple[Network, Inputs]:
    """Return a network, whose texts are as wide as its embedding, and one clip of noise for it."""
    classes, width = len(config.classes), config.architecture.embedding
    bank = {"vectors": torch.randn(classes, width), "shares": torch.eye(classes)}
    inputs: Inputs = {
        kind: torch.rand(1, stream.channels, config.input_frames(kind), *config.input_size(kind))
        for kind, stream in config.streams.items()
    }
    return Network(config, bank if config.text_encoder else None).eval(), inputs


def size_and_work(network: Network, inputs: Inputs) -> dict[str, float | str]:
    with torch.no_grad(), FlopCounterMode(display=False) as counter:
        network.predict(inputs)
    return {
        "parameters_m": sum(weight.numel() for weight in network.parameters()) / 1e6,
        "gmacs": counter.get_total_flops() / 2e9,
    }


def _milliseconds(network: Network, inputs: Inputs, runs: int) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        for scores in network.predict(inputs).values():
            scores.cpu()  # waits for a GPU
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def _peak_megabytes(network: Network, inputs: Inputs) -> float:
    """Return the weights and the clip, plus the most that torch allocates beyond them."""
    with profile(activities=[ProfilerActivity.CPU], profile_memory=True) as record:
        network.predict(inputs)
    events = record.profiler.kineto_results.events()
    changes = sorted((e.start_ns(), e.nbytes()) for e in events if e.name() == "[memory]")
    held = sum(x.nbytes for x in [*network.state_dict().values(), *inputs.values()])
    return float(held + max(accumulate(change for _, change in changes))) / 1e6


@torch.no_grad()
def main(spec: ProfileSpec, context: Context) -> None:
    device, (network, inputs) = claim_device(context), untrained(spec.network)
    torch.set_num_threads(1)
    costs = size_and_work(network, inputs)
    costs["cpu_memory_mb"] = _peak_megabytes(network, inputs)
    costs["cpu_ms"] = _milliseconds(network, inputs, 3)
    costs["gpu_ms"] = costs["gpu_memory_mb"] = NO_GPU
    if device.type == "cuda":
        network, inputs = network.to(device), on_device(inputs, device)
        with torch.autocast("cuda"):
            _milliseconds(network, inputs, 10)
            torch.cuda.reset_peak_memory_stats()
            costs["gpu_ms"] = _milliseconds(network, inputs, 50)
        costs["gpu_memory_mb"] = torch.cuda.max_memory_allocated() / 1e6
    save_measurements(context.output, {"": costs})


if __name__ == "__main__":
    run_job(ProfileSpec, main)
