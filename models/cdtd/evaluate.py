"""The job that scores test clips with CDTD's classifiers, on their own classes and unadapted."""

import numpy as np
import torch
from safetensors.torch import load_file

from models.cdtd.model import Cdtd
from models.cdtd.settings import ClassifierTestSpec
from models.core.device import claim_device
from models.features.files import Features
from models.training.data import in_order
from motion.core.job import Context, run_job
from motion.core.scores import Scores


@torch.no_grad()
def main(spec: ClassifierTestSpec, context: Context) -> None:
    device, clips, scores = claim_device(context), Features(spec.test), {}
    for target, folder in spec.models.items():
        model, bank = Cdtd.load(folder).to(device), spec.text_banks.get(target)
        texts = (load_file(bank)["vectors"] if bank else torch.empty(0)).to(device)
        logits = [model(batch["features"], texts) for batch in in_order(clips, device, context)]
        scores[target] = np.asarray(torch.cat(logits).softmax(1).cpu())
    Scores(clips.ids, spec.classes, scores).save(context.output)


if __name__ == "__main__":
    run_job(ClassifierTestSpec, main)
