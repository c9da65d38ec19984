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


def counts() -> None:
    """Print what the kernels ask of a GPU, at the default recipe's sizes."""
    from benchmarks.traffic import flow_traffic, history_traffic

    for name, (each, counted) in {
        "flow, for each pair": flow_traffic(),
        "MHI, for each clip of 180 frames": history_traffic(),
    }.items():
        print(
            f"{name}: {counted['bytes'] / each / 1e6:.1f} MB moved. For each batch:",
            ", ".join(f"{counted[x]} {x}" for x in ("launches", "copies", "transfers", "waits")),
        )


def agreement(folder: Path, recipe: str) -> None:
    """Extract a store with each back end, and print how far their values lie apart."""
    from benchmarks.extraction import clips_in
    from motion.extraction.run import extract
    from motion.store.reader import StreamReader
    from motion.store.writer import seal
    from motion.streams.recipe import load_recipe

    clips, streams = clips_in(folder), list(load_recipe(recipe).streams().values())
    with tempfile.TemporaryDirectory() as root:
        for backend in BACKENDS:
            extract(clips, Path(root, backend), streams, backend=backend)
        for stream in streams:
            values = []
            for store in (Path(root, backend) for backend in BACKENDS):
                seal(store, stream, clips)
                reader = StreamReader(store, stream)
                values.append(stream.values(np.stack([reader.read(clip.id) for clip in clips])))
            gaps = np.abs(values[0] - values[1])
            print(
                f"{stream.title}: {np.count_nonzero(gaps):,} of {gaps.size:,} values differ;",
                f"the mean difference is {gaps.mean():.1e}, and the largest {gaps.max():.2g}",
            )


def pipeline(folder: Path, recipe: str, count: int) -> None:
    from benchmarks.extraction import clips_in, clips_per_second, decode_alone, repeated
    from motion.core.workers import available_cores, map_clips
    from motion.streams.recipe import load_recipe

    clips, cores = repeated(clips_in(folder), count), available_cores()
    streams = list(load_recipe(recipe).streams().values())
    tasks = [([clip],) for clip in clips]
    floor = in_turn({"": lambda: list(map_clips(decode_alone, tasks, cores))}, 1)[""]
    print(f"{cores} core(s) decode {count / floor:.1f} clips/s, with the workers' start")
    for backend in BACKENDS:
        print(f"{backend} extracts {clips_per_second(clips, streams, cores, backend):.1f} clips/s")


def training_steps(batch: int, rounds: int) -> None:
    import torch

    from models.training.data import on_device
    from models.training.profile import untrained
    from workflow.config.layers import load_config
    from workflow.config.layout import Row
    from workflow.data.planner import Planner
    from workflow.jobs.graph import Graph
    from workflow.learners.network import NetworkLearner

    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    planner = Planner(load_config({"preset": "paper"}), Graph())
    torch.backends.cudnn.benchmark = True
    for model in MODELS:
        learner = NetworkLearner(planner, Row(method=model))
        network, clip = untrained(learner.network(classes=list(map(str, range(400)))))
        network = network.to(device).train()
        inputs = on_device({k: torch.cat([x] * batch) for k, x in clip.items()}, device)
        optimiser = torch.optim.AdamW(network.parameters(), fused=True)
        seconds = in_turn({"": partial(_step, network, inputs, optimiser)}, rounds)[""]
        print(f"{model}: {batch / seconds:.2f} clips/s in training, at batch {batch}")


def _step(
    network: "torch.nn.Module", inputs: "dict[str, torch.Tensor]", optimiser: "torch.optim.AdamW"
) -> float:
    import torch

    with torch.autocast("cuda", torch.bfloat16, enabled=torch.cuda.is_available()):
        loss = network(inputs).float().square().mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    return float(loss.detach())


def main() -> None:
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
    counts()
    flow.compare(options.folder, "torch", rounds=options.rounds)
    if options.folder:
        agreement(options.folder, options.recipe)
        pipeline(options.folder, options.recipe, options.clips)
        training_steps(options.batch, options.rounds)


if __name__ == "__main__":
    main()
