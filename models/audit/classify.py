"""The job that scores test clips with one of the panel's attackers, as a learner of any table."""

import numpy as np
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from models.audit.design import numbered
from models.audit.evidence import Evidence
from models.audit.panel import attack
from models.audit.settings import PanelScoresSpec
from motion.job import Context, run_job
from motion.scores import Scores

SHARPNESS = 6  # from a ridge regression's rough shares to probabilities. It changes no guess


def main(spec: PanelScoresSpec, context: Context) -> None:
    classes, probabilities = {}, {}
    for target, panel in spec.targets.items():
        with threadpool_limits(context.threads):
            evidence = Evidence.read(panel)
            roles, (fold,) = evidence.design.roles, evidence.design.folds()
            classes[target], values = numbered([roles[n].value for n in fold.train])
            count = len(classes[target])
            scores = attack(evidence.members(fold), values[None], count).scores[spec.attacker]
        logits = scores[0].T * SHARPNESS * np.sqrt(len(values) / count)
        probabilities[target] = softmax(logits, axis=1)
    Scores([roles[n].id for n in fold.test], classes, probabilities).save(context.output)


if __name__ == "__main__":
    run_job(PanelScoresSpec, main)
