"""The job that scores test clips with one of the panel's attackers, as a learner of any table."""

import numpy as np
from scipy.special import softmax
from sklearn.metrics import f1_score
from threadpoolctl import threadpool_limits

from models.audit.evidence import read_evidence
from models.audit.settings import PanelScoresSpec
from motion.audit.design import numbered
from motion.audit.panel import attack
from motion.core.job import Context, run_job
from motion.core.scores import LABEL, Scores

SHARPNESS = 6  # from a ridge regression's rough shares to probabilities
LEANINGS = np.linspace(0, 3, 31)


def leaning(logits: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return what to add to held-out `logits` [N, classes] for the best macro-F1 of `values` [N].

    The panel counts each value alike, and so guesses a rare one more often than F1 rewards.
    """
    shifts = LEANINGS[:, None] * np.log(np.bincount(values))
    return max(shifts, key=lambda x: f1_score(values, (logits + x).argmax(1), average="macro"))


def main(spec: PanelScoresSpec, context: Context) -> None:
    classes, probabilities = {}, {}
    for target, panel in spec.targets.items():
        with threadpool_limits(context.threads):
            evidence = read_evidence(panel)
            roles, (fold,) = evidence.design.roles, evidence.design.folds()
            classes[target], values = numbered([roles[n].value for n in fold.train])
            count = len(classes[target])
            verdict = attack(evidence.members(fold, spec.with_action), values[None], count)
        held_out, logits = (
            scores[spec.attacker][0].T * SHARPNESS * np.sqrt(len(values) / count)
            for scores in (verdict.held_out, verdict.scores)
        )
        shift = 0 if target == LABEL else leaning(held_out, values)
        probabilities[target] = softmax(logits + shift, axis=1)
    Scores([roles[n].id for n in fold.test], classes, probabilities).save(context.output)


if __name__ == "__main__":
    run_job(PanelScoresSpec, main)
