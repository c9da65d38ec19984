"""The job that sets a panel of attackers on one column, under one threat."""

from threadpoolctl import threadpool_limits

from models.audit.evidence import read_evidence
from models.audit.linking import linking
from models.audit.settings import AuditSpec
from motion.audit.naming import naming
from motion.core.job import Context, run_job


def main(spec: AuditSpec, context: Context) -> None:
    with threadpool_limits(context.threads):
        evidence = read_evidence(spec)
        donors = evidence.design.permutations(spec.permutations, spec.seed)
        if spec.threat == "linking":
            audit = linking(evidence, donors, spec.seed)
        else:
            audit = naming(evidence, donors, spec.numeric, spec.threat == "beyond_action")
    audit.save(context.output)
    print(f"the strongest attacker of each fold: {', '.join(audit.chosen)}")


if __name__ == "__main__":
    run_job(AuditSpec, main)
