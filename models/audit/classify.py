"""The job that scores test clips with one of the panel's attackers, as a learner of any table."""

from threadpoolctl import threadpool_limits

from models.audit.features import read_panel
from models.audit.settings import PanelScoresSpec
from motion.audit.panel.probabilities import predict_probabilities
from motion.core.job import Context, run_job
from motion.core.scores import LABEL, Scores


def main(spec: PanelScoresSpec, context: Context) -> None:
    """Predict each target, and save the `Scores`."""
    classes = {}
    probabilities = {}
    for target, panel_spec in spec.targets.items():
        with threadpool_limits(context.threads):
            prediction = predict_probabilities(
                read_panel(panel_spec),
                spec.attacker,
                with_action=spec.with_action,
                tune_prior=target != LABEL,
            )
        classes[target] = prediction.classes
        probabilities[target] = prediction.probabilities
    # All targets have the same test clips.
    Scores(prediction.ids, classes, probabilities).save(context.output)


if __name__ == "__main__":
    run_job(PanelScoresSpec, main)
