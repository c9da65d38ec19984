"""The job that scores test clips with one of the panel's attackers, as a learner of any table."""

import json
from collections import defaultdict
from collections.abc import Iterator

from threadpoolctl import threadpool_limits

from models.audit.features import read_panel
from models.audit.settings import PanelScoresSpec, PanelSpec
from motion.audit.designs.roles import RoleTable
from motion.audit.panel.probabilities import Prediction, predict_probabilities
from motion.core.job import Context, run_job
from motion.core.scores import LABEL, Scores


def group_targets(panels: dict[str, PanelSpec]) -> list[list[str]]:
    """Group the targets whose panels differ in nothing but the clips' values."""
    groups = defaultdict(list)
    for target, panel in panels.items():
        roles = RoleTable.read(panel.design, sources=[]).roles
        blind_roles = json.dumps([role._replace(value="") for role in roles])
        groups[blind_roles, panel.model_dump_json(exclude={"design"})].append(target)
    return list(groups.values())


def predict_group(spec: PanelScoresSpec, targets: list[str]) -> Iterator[tuple[str, Prediction]]:
    """Yield each of a group's targets with its prediction.

    A panel's regressions do not depend on the values, so they are fitted once for the group.
    """
    panel = read_panel(spec.targets[targets[0]])
    (fold,) = panel.table.folds()
    members = panel.members(fold, spec.with_action)
    for target in targets:
        table = RoleTable.read(spec.targets[target].design, [set(panel.table.ids)])
        tune_prior = target != LABEL
        yield target, predict_probabilities(table, members, spec.attacker, tune_prior=tune_prior)


def main(spec: PanelScoresSpec, context: Context) -> None:
    """Predict each target, and save the `Scores`."""
    predictions: dict[str, Prediction] = {}
    with threadpool_limits(context.threads):
        for targets in group_targets(spec.targets):
            predictions.update(predict_group(spec, targets))

    classes = {target: predictions[target].classes for target in spec.targets}
    probabilities = {target: predictions[target].probabilities for target in spec.targets}
    ids = next(iter(predictions.values())).ids  # all targets have the same test clips
    Scores(ids, classes, probabilities).save(context.output)


if __name__ == "__main__":
    run_job(PanelScoresSpec, main)
