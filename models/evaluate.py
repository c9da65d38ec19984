"""The job that scores test clips. It is told no labels: tables compare the scores with them."""

import math
from dataclasses import dataclass

import torch

from models.augment import centred
from models.data import Clips, on_device
from models.device import claim_device, loader
from models.network import Inputs, Network
from models.settings import EvaluationSpec
from motion.files import digest
from motion.job import Context, run_job
from motion.scores import LABEL, Scores

BATCH = 16


@dataclass(frozen=True)
class _InOrder(torch.utils.data.Dataset[Inputs]):
    clips: Clips
    seed: int
    single_frame: bool

    def __getitem__(self, step: int) -> Inputs:
        numbers = range(len(self.clips))[step * BATCH : (step + 1) * BATCH]
        # Every attacker sees the same moment of a clip, whichever other clips are tested.
        moments = [
            int(digest([self.seed, self.clips.examples[n].id]), 16) / 16**12 for n in numbers
        ]
        return self.clips.load(numbers, moments if self.single_frame else None)


@torch.no_grad()
def main(spec: EvaluationSpec, context: Context) -> None:
    device = claim_device(context)
    network = Network.load(spec.model).to(device).eval()
    blueprint = network.blueprint
    clips = Clips(spec.source, blueprint)
    batches = _InOrder(clips, spec.seed, single_frame=bool(blueprint.frame_repeats))
    outputs = [
        network.predict(centred(on_device(stored, device), blueprint))
        for stored in loader(batches, range(math.ceil(len(clips) / BATCH)), context)
    ]
    answers = blueprint.attributes or {LABEL: blueprint.classes}
    joined = {name: torch.cat([out[name] for out in outputs]).cpu().numpy() for name in answers}
    Scores([example.id for example in clips.examples], answers, joined).save(context.output)
    print(f"scored {len(clips):,} clips")


if __name__ == "__main__":
    run_job(EvaluationSpec, main)
