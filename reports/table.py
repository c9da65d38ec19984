from motion.core.job import run_job  # DROP
from reports.jobs.table import main  # DROP
from reports.specs.table import TableSpec  # DROP

if __name__ == "__main__":  # DROP
    run_job(TableSpec, main)  # DROP
