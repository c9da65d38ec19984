"""Submit one short job, which checks a compute node as a real job would meet it."""

import shlex
import socket
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from motion.core.clips import Clip
from motion.core.errors import InputError
from motion.core.files import read_json, to_json, write_text
from motion.core.job import Context, run_job
from motion.core.settings import Settings
from motion.store.reader import read_contents
from motion.video.fingerprints import is_unchanged
from workflow.doctor import machine
from workflow.doctor.cluster import Request, sbatch
from workflow.doctor.findings import Finding, Findings, guarded
from workflow.jobs import slurm

MINUTES, LATENCY = 5, 60  # the job's limit; seconds that its files may take to show here


class NodeSpec(Settings):
    gpus: int
    held: list[Path]  # locks that the login node holds meanwhile
    footage: dict[str, list[Clip]]
    stores: dict[str, str]


def check_node(asked: Request, spec: NodeSpec, folders: list[Path]) -> Findings:
    with ExitStack() as stack:
        held = [stack.enter_context(machine.locked_file(folder)) for folder in folders]
        told, answer, log = (held[0].with_name(name) for name in ("spec", "answer", "log"))
        write_text(told, spec.model_copy(update={"held": held}).model_dump_json())
        step = ["srun", "--ntasks=1", sys.executable, "-P", "-m", __name__, str(told), str(answer)]
        options = ["--parsable", "--job-name=motion-doctor", f"--output={log}", "--export=ALL"]
        short = sbatch(asked | {"runtime": min(asked["runtime"], MINUTES)})
        job = slurm.ask(*short, *options, f"--wrap={shlex.join(step)}").split()[-1].split(";")[0]
        print(f"waiting for job {job}; Ctrl-C cancels it", file=sys.stderr)
        try:
            while (state := slurm.job_state(job)) not in slurm.FINAL_STATES:
                time.sleep(2)
        except BaseException:
            slurm.ask("scancel", job)
            raise
        deadline = time.monotonic() + LATENCY * (state == "COMPLETED")
        while answer not in answer.parent.iterdir() and time.monotonic() < deadline:
            time.sleep(1)
        if not answer.exists():
            said = log.read_text(errors="replace")[-500:] if log.exists() else "It left no log."
            cure = f"Nodes must share {folders[0]} and {sys.prefix}."
            raise InputError(f"job {job} ended as {state}. {said} {cure}")
        yield from (Finding(*row) for row in read_json(answer))


def _inputs(spec: NodeSpec) -> Findings:
    for stem in spec.held:
        yield machine.lock_finding(
            stem.parents[1], machine.locks_hold(stem), "this job and the doctor"
        )
    for name, clips in spec.footage.items():
        if other := [clip.path for clip in clips if not is_unchanged(clip)]:
            yield Finding("problem", f"cannot read {other[0]}. Move {name} to a shared disk.")
        else:
            yield Finding("ok", f"reads {name}")
    for name, store in spec.stores.items():
        try:
            read_contents(store)
            yield Finding("ok", f"reads {name}")
        except InputError as error:
            yield Finding("problem", f"{error} Copy it to a shared disk with `motion pull`.")


def main(spec: NodeSpec, context: Context) -> None:
    found = [*guarded(machine.check_torch(spec.gpus, here=True)), *guarded(_inputs(spec))]
    write_text(context.output, to_json([(x, f"{socket.gethostname()}: {y}") for x, y in found]))


if __name__ == "__main__":
    run_job(NodeSpec, main)
