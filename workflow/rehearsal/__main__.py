"""The process of `motion rehearse`."""

from workflow.commands.worker import run_worker
from workflow.rehearsal.command import rehearse

if __name__ == "__main__":
    run_worker(rehearse)
