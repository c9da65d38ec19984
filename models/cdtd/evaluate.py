"""The job that scores test clips with CDTD's classifiers, on their own classes and unadapted."""

import torch
from safetensors.torch import load_file

from models.cdtd.model import Cdtd
from models.cdtd.settings import ClassifierTestSpec
from models.core.device import claim_device
from models.features.files import Features
from models.training.batches import evaluation_batches
from motion.core.job import Context, run_job
from motion.core.scores import Scores


@torch.no_grad()
def main(spec: ClassifierTestSpec, context: Context) -> None:
    """Save the scores of each target's classifier."""
    device = claim_device(context)
    clips = Features(spec.test)
    probabilities = {}
    for target, folder in spec.models.items():
        model = Cdtd.load(folder).to(device)
        bank = spec.text_banks.get(target)
        texts = load_file(bank)["vectors"] if bank else torch.empty(0)
        texts = texts.to(device)
        logits = [
            model(batch["features"], texts) for batch in evaluation_batches(clips, device, context)
        ]
        probabilities[target] = torch.cat(logits).softmax(1).cpu().numpy()
    Scores(clips.ids, spec.classes, probabilities).save(context.output)


if __name__ == "__main__":
    run_job(ClassifierTestSpec, main)
