from motion.core.job import run_job  # DROP
from reports.jobs.study_report import main  # DROP
from reports.specs.report import ReportSpec  # DROP

if __name__ == "__main__":  # DROP
    run_job(ReportSpec, main)  # DROP
