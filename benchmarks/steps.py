"""Time the real training step of each video model, and what each of its speed-ups gains.

A step is that of pretraining on 400 classes, as its job takes it: the copy to the device,
augmentation, all losses, mixed precision, clipping and the optimiser. Each variant changes one
thing. They run in turn, on one batch that is loaded already. The loader is then timed alone, and
feeding the step, with the threads that the preset gives a training job.
"""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cached_property, partial
from itertools import cycle, islice, repeat
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch.nn.functional import normalize

from benchmarks.timing import in_turn
from models.backbones.layers import lay_out_kernels
from models.core.device import claim_device
from models.core.examples import Example, Source
from models.training.batches import Batch, Batches
from models.training.clips import StoredClips
from models.training.compiling import compiled_encoders
from models.training.prefetch import prefetch
from models.training.settings import Pretraining, PretrainSpec
from models.training.supervised import SupervisedObjective
from models.training.trainer import Trainer
from motion.core.clips import Clip
from motion.core.job import Context
from motion.core.workers import available_cores
from motion.extraction.run import extract
from motion.store.writing.sealing import seal
from workflow.config.layers import load_config, stage_settings
from workflow.config.rows import Row
from workflow.data.planner import Planner
from workflow.jobs.graph import Graph
from workflow.learners.network import NetworkLearner

# As in the bank of Kinetics-400, by CLIP.
N_CLASSES = 400
TEXTS_PER_CLASS = 6
TEXT_WIDTH = 512

N_STEPS = 1_000_000  # of the schedule, which no variant comes to the end of
STEPS_PER_ROUND = 6
LOADED_PER_THREAD = 6  # batches, when the loader is timed
AS_SHIPPED = "as shipped"


class StepBenchmark:
    """One model's pretraining, on a few clips that stand in for a dataset.

    Args:
        model: A key of the config's `models`.
        preset: Gives the sizes, the training's settings and the job's threads.
        clips: Videos. Their streams are extracted into `folder`, unless they are there already.
        folder: For the store and the text bank.
        batch: Replaces the preset's batch size.
        rounds: How often each variant is timed.
    """

    def __init__(
        self,
        model: str,
        preset: str,
        clips: Sequence[Clip],
        folder: Path,
        batch: int | None,
        rounds: int,
    ) -> None:
        config = load_config({"preset": preset})
        classes = [str(number) for number in range(N_CLASSES)]
        training = stage_settings(config, model, "pretrain", Pretraining)
        training = training.model_copy(update={"batch": batch or training.batch})
        learner = NetworkLearner(Planner(config, Graph()), Row(method=model))
        has_texts = learner.architecture.text_aligned
        network = learner.network(classes=classes, adapter=training.adapter and has_texts)

        stores = {kind: folder / kind for kind in network.streams}
        for kind, stream in network.streams.items():
            extract(clips, stores[kind], [stream])
            seal(stores[kind], stream, clips)
        source = Source(
            listing=_write_listing(folder / "listing.json", clips, classes),
            stores={kind: str(store) for kind, store in stores.items()},
        )
        bank = _write_text_bank(folder / "bank") if has_texts else None

        self._model = model
        self._rounds = rounds
        self._spec = PretrainSpec(
            network=network, source=source, training=training, text_bank=bank, seed=0
        )
        gpus = int(torch.cuda.is_available())
        self._context = Context(folder, config.resources["train"].threads if gpus else 1, gpus)
        self._loading = Context(folder, config.resources["train"].threads, gpus=1)
        self._device = claim_device(self._context)
        self._clips = StoredClips(source, network)
        self._batches = Batches(
            [self._clips], training.batch, seed=0, augmentation=training.augmentation
        )

    def time_variants(self) -> None:
        """Print the step's speed as shipped, without each speed-up, and with its loader."""
        shipped = self._trainer()
        channels_first = self._trainer(channels_last=False)
        rates = self._compare(
            {
                AS_SHIPPED: partial(self._train, shipped),
                "without channels-last": partial(self._train, channels_first),
                "without the fused optimiser": partial(self._train, self._trainer(fused=False)),
                "with a wait in each step": partial(self._train, shipped, waits=True),
            }
        )
        self._time_loader(shipped, rates[AS_SHIPPED])

    def time_compiled(self) -> None:
        """Print how long `torch.compile` takes, and the step's speed with and without it."""
        torch.compiler.reset()  # each job compiles only one model
        trainer = self._trainer()
        with compiled_encoders(trainer.objective):
            started = time.perf_counter()
            self._train(trainer, n_steps=1)
            self._print(f"compiled in {time.perf_counter() - started:.0f} s")
            rates = self._compare(
                {
                    AS_SHIPPED: partial(self._train, self._trainer()),
                    "compiled": partial(self._train, trainer),
                }
            )
            self._time_loader(trainer, rates["compiled"])

    def _trainer(self, *, channels_last: bool = True, fused: bool = True) -> Trainer:
        objective = SupervisedObjective(self._spec, self._clips)
        lay_out_kernels(objective, channels_last)
        return Trainer(objective, self._spec.training, N_STEPS, self._device, fused=fused)

    def _train(
        self,
        trainer: Trainer,
        loader: Iterator[list[Batch]] | None = None,
        n_steps: int = STEPS_PER_ROUND,
        waits: bool = False,
    ) -> None:
        """Take some steps, and wait for the last. With `waits`, read each one's loss."""
        for loaded in islice(loader or repeat(self._one_batch), n_steps):
            loss = trainer.take_step(loaded, self._batches.step_seed(trainer.step))["loss"]
            if waits:
                loss.item()
        loss.item()

    @cached_property
    def _one_batch(self) -> list[Batch]:
        return self._batches.load(0)

    def _compare(self, variants: dict[str, Callable[[], None]]) -> dict[str, float]:
        """Print and return each variant's clips a second."""
        n_clips = STEPS_PER_ROUND * self._batches.size
        seconds = in_turn(variants, self._rounds)
        rates = {name: n_clips / seconds[name] for name in variants}
        for name, rate in rates.items():
            self._print(f"{rate:7.1f} clips/s  {rate / rates[AS_SHIPPED]:.2f}x  {name}")
        return rates

    def _time_loader(self, trainer: Trainer, step_rate: float) -> None:
        """Print whether the loader is as quick as the step, and how quick both are together."""
        n_workers = max(self._loading.threads - 1, 1)
        n_steps = LOADED_PER_THREAD * n_workers
        n_clips = n_steps * self._batches.size

        started = time.perf_counter()
        for _ in prefetch(self._batches.load, range(n_steps), self._loading):
            pass
        loader_rate = n_clips / (time.perf_counter() - started)
        verdict = "keeps up" if loader_rate >= step_rate else "FALLS BEHIND"
        threads = f"{n_workers} thread(s) on {available_cores()} core(s)"
        self._print(f"{loader_rate:7.1f} clips/s  the loader alone {verdict}, with {threads}")

        # The batches that are ready when the clock starts are as many as those left when it stops.
        with closing(prefetch(self._batches.load, range(N_STEPS), self._loading)) as loader:
            self._train(trainer, loader, n_workers)
            started = time.perf_counter()
            self._train(trainer, loader, n_steps)
            fed_rate = n_clips / (time.perf_counter() - started)
        self._print(f"{fed_rate:7.1f} clips/s  the step, fed by that loader")

    def _print(self, text: str) -> None:
        print(f"{self._model}, batch {self._batches.size}: {text}", flush=True)


def _write_listing(path: Path, clips: Sequence[Clip], classes: list[str]) -> Path:
    """List an example of each class, going round the clips."""
    examples = [Example(clip.id, "", name, {}) for name, clip in zip(classes, cycle(clips))]
    path.write_text(json.dumps(examples))
    return path


def _write_text_bank(path: Path) -> Path:
    """Save a bank whose texts are noise."""
    generator = torch.Generator().manual_seed(0)
    vectors = torch.randn(N_CLASSES * TEXTS_PER_CLASS, TEXT_WIDTH, generator=generator)
    shares = torch.eye(N_CLASSES).repeat_interleave(TEXTS_PER_CLASS, dim=1) / TEXTS_PER_CLASS
    save_file({"vectors": normalize(vectors), "shares": shares}, path)
    return path
