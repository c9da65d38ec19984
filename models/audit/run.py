"""The job that sets a panel of attackers on one column, under one threat."""

from threadpoolctl import threadpool_limits

from models.audit.features import read_panel
from models.audit.settings import AuditSpec
from motion.audit.designs.permutations import draw_permutations
from motion.audit.threats.linking import link_people
from motion.audit.threats.naming import predict_column
from motion.core.job import Context, run_job


def main(spec: AuditSpec, context: Context) -> None:
    """Attack the column, and save an `AuditResult`."""
    with threadpool_limits(context.threads):
        panel = read_panel(spec)
        permutations = draw_permutations(panel.table, spec.permutations, spec.seed)
        if spec.threat == "linking":
            result = link_people(panel, permutations, spec.seed)
        else:
            with_action = spec.threat == "beyond_action"
            result = predict_column(
                panel, permutations, numeric=spec.numeric, with_action=with_action
            )
    result.save(context.output)
    print(f"the strongest attacker of each fold: {', '.join(result.chosen)}")


if __name__ == "__main__":
    run_job(AuditSpec, main)
