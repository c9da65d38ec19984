"""The process of `motion doctor`."""

from workflow.commands.worker import run_worker
from workflow.doctor.checks import doctor

if __name__ == "__main__":
    run_worker(doctor)
