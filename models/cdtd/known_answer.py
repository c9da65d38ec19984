"""The job that trains CDTD on data whose true latents are known, and saves what it recovers."""

import numpy as np
import torch
from sklearn.decomposition import FastICA

from models.cdtd.dynamics import learn_dynamics
from models.cdtd.processes import generate_sequences
from models.cdtd.settings import KnownAnswerSpec
from models.training.clips import InMemoryClips
from motion.core.files import atomic
from motion.core.job import Context, run_job


def main(spec: KnownAnswerSpec, context: Context) -> None:
    """Save the held-out sequences' `true` latents, and those that were `found`."""
    latents, observed = generate_sequences(spec.sequences + spec.held_out, spec.seed, spec.process)
    train, test = torch.from_numpy(observed).float().split([spec.sequences, spec.held_out])
    if spec.dynamics:
        # Training keeps its checkpoint in a folder, and this job's output is a file.
        training_context = context._replace(output=context.output.with_suffix(""))
        clips = InMemoryClips({"features": train})
        model, _ = learn_dynamics(clips, spec.dynamics, spec.training, spec.seed, training_context)
        found = model.cpu().representation.latents(test).detach().numpy()
    else:
        ica = FastICA(random_state=spec.seed).fit(train.flatten(0, 1))
        found = ica.transform(test.flatten(0, 1)).reshape(test.shape)
    with atomic(context.output) as partial, partial.open("wb") as file:
        np.savez(file, true=latents[spec.sequences :], found=found)


if __name__ == "__main__":
    run_job(KnownAnswerSpec, main)
