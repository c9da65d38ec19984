from motion.core.job import run_job  # DROP
from reports.jobs.figure import main  # DROP
from reports.specs.figure import FigureSpec  # DROP

if __name__ == "__main__":  # DROP
    run_job(FigureSpec, main)  # DROP
