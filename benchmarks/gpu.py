"""Check and time all that uses a GPU: the flow kernels, extraction, and full-size training steps.

The first part needs only torch, NumPy and OpenCV. Without a GPU, it all runs on the CPU.
Functions import torch themselves, since each decoding worker imports this file as it starts.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Final

import numpy as np

from benchmarks import flow
from benchmarks.timing import in_turn

if TYPE_CHECKING:
    import torch

BACKENDS: Final = ("torch", "numba")
MODELS = ("i3d_flow", "i3d_flow_mhi", "x3d_flow_mhi", "r2plus1d_rgb")
COUNTED_CALLS = ("launches", "copies", "transfers", "waits")
N_CLASSES = 400  # as in Kinetics


def count_traffic() -> None:
    """Print what the kernels ask of a GPU, at the default recipe's sizes."""
    from benchmarks.traffic import flow_traffic, history_traffic

    measurements = {
        "flow, for each pair": flow_traffic(),
        "MHI, for each clip of 180 frames": history_traffic(),
    }
    for name, (n_items, traffic) in measurements.items():
        megabytes = traffic["bytes"] / n_items / 1e6
        calls = ", ".join(f"{traffic[call]} {call}" for call in COUNTED_CALLS)
        print(f"{name}: {megabytes:.1f} MB moved. For each batch: {calls}")


def compare_backends(folder: Path, recipe: str) -> None:
    """Extract a store with each back end, and print how far their values lie apart."""
    from benchmarks.extraction import clips_in
    from motion.core.messages import messages_on_stderr
    from motion.extraction.run import extract
    from motion.store.reading.stream import StreamReader
    from motion.store.writing.sealing import seal
    from motion.streams.recipe import load_recipe

    clips = clips_in(folder)
    streams = list(load_recipe(recipe).streams().values())
    with tempfile.TemporaryDirectory() as root, messages_on_stderr():
        for backend in BACKENDS:
            extract(clips, Path(root, backend), streams, backend=backend)
        for stream in streams:
            values = []
            for backend in BACKENDS:
                store = Path(root, backend)
                seal(store, stream, clips)
                reader = StreamReader(store, stream)
                stored = np.stack([reader.read(clip.id) for clip in clips])
                values.append(stream.values(stored))
            gaps = np.abs(values[0] - values[1])
            print(
                f"{stream.title}: {np.count_nonzero(gaps):,} of {gaps.size:,} values differ;",
                f"the mean difference is {gaps.mean():.1e}, and the largest {gaps.max():.2g}",
            )


def time_extraction(folder: Path, recipe: str, n_clips: int) -> None:
    """Print how fast all cores decode alone, and how fast each back end extracts."""
    from benchmarks.extraction import clips_in, clips_per_second, decode_clip, repeat_clips
    from motion.core.workers import available_cores, map_clips
    from motion.streams.recipe import load_recipe

    clips = repeat_clips(clips_in(folder), n_clips)
    cores = available_cores()
    streams = list(load_recipe(recipe).streams().values())
    tasks = [(clip,) for clip in clips]
    seconds = in_turn({"decoding": lambda: list(map_clips(decode_clip, tasks, cores))}, 1)
    rate = n_clips / seconds["decoding"]
    print(f"{cores} core(s) decode {rate:.1f} clips/s, with the workers' start")
    for backend in BACKENDS:
        rate = clips_per_second(clips, streams, cores, backend)
        print(f"{backend} extracts {rate:.1f} clips/s")


def time_training_steps(batch: int, rounds: int) -> None:
    """Print how fast each full-size model trains, on noise that is on the device already."""
    import torch

    from models.core.device import to_device
    from models.training.profile import random_inputs, untrained_network
    from workflow.config.layers import load_config
    from workflow.config.rows import Row
    from workflow.data.planner import Planner
    from workflow.jobs.graph import Graph
    from workflow.learners.network import NetworkLearner

    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    planner = Planner(load_config({"preset": "paper"}), Graph())
    torch.backends.cudnn.benchmark = True
    for model in MODELS:
        learner = NetworkLearner(planner, Row(method=model))
        config = learner.network(classes=[str(number) for number in range(N_CLASSES)])
        network = untrained_network(config).to(device).train()
        inputs = to_device(random_inputs(config, batch), device)
        optimiser = torch.optim.AdamW(network.parameters(), fused=True)
        step = partial(_train_one_step, network, inputs, optimiser)
        seconds = in_turn({model: step}, rounds)[model]
        print(f"{model}: {batch / seconds:.2f} clips/s in training, at batch {batch}")


def _train_one_step(
    network: "torch.nn.Module", inputs: "dict[str, torch.Tensor]", optimiser: "torch.optim.AdamW"
) -> float:
    import torch

    with torch.autocast("cuda", torch.bfloat16, enabled=torch.cuda.is_available()):
        loss = network(inputs).float().square().mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    return float(loss.detach())  # waits for a GPU


def main() -> None:
    """Run the kernels' checks, and with a folder of videos all the others."""
    import torch

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, nargs="?", help="of videos; without it, only the kernels"
    )
    parser.add_argument("--recipe", default="default", help="a name, or a YAML file")
    parser.add_argument("--clips", type=int, default=4000)
    parser.add_argument("--batch", type=int, default=16)
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    print(f"torch {torch.__version__}")
    count_traffic()
    flow.compare(options.folder, "torch", rounds=options.rounds)
    if options.folder:
        compare_backends(options.folder, options.recipe)
        time_extraction(options.folder, options.recipe, options.clips)
        time_training_steps(options.batch, options.rounds)


if __name__ == "__main__":
    main()
