"""Start a workflow job: `python -P -m motion.core.launch MODULE ARGUMENT...`.

Where the workflow has a fork server, the job runs there, and this process only waits for it.
So this module imports next to nothing until it knows that it must run the job itself.
"""

import os
import sys

from motion.core.forks import find_server, run_in_fork

GPUS_OPTION = "--gpus"


def run_here(arguments: list[str]) -> None:
    """Run a job in this process. It gets its GPUs first, unless a cluster has allocated them.

    Importing torch makes millions of lasting objects. Left alone, the garbage collector walks them
    again and again, and once more at exit, which doubles the cost of a short job.

    Args:
        arguments: The job's module, and then its command line.
    """
    import atexit
    import gc
    import runpy

    from motion.core.gpus import reserve_gpus
    from motion.core.messages import show_messages

    show_messages()
    if not os.environ.get("MOTIONLAB_ALLOCATED"):
        reserve_gpus(_gpus_asked_for(arguments))
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    sys.argv = arguments
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)


def _gpus_asked_for(arguments: list[str]) -> int:
    if GPUS_OPTION not in arguments:
        return 0
    return int(arguments[arguments.index(GPUS_OPTION) + 1])


def main(arguments: list[str]) -> None:
    """Run a job. One that has GPUs starts afresh, since CUDA does not survive a fork."""
    server = find_server()
    if server and not _gpus_asked_for(arguments):
        run_in_fork(server, arguments)
    else:
        run_here(arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
