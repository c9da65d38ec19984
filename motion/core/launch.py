"""Start a workflow job: `python -P -m motion.core.launch MODULE ARGUMENT...`.

The job gets its GPUs first, unless a cluster has allocated them.

Importing torch makes millions of lasting objects. Left alone, the garbage collector walks them
again and again, and once more at exit, which doubles the cost of a short job.
"""

import argparse
import atexit
import gc
import os
import runpy
import sys

from motion.core.gpus import reserve_gpus
from motion.core.messages import show_messages


def _gpus_asked_for() -> int:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--gpus", type=int, default=0)
    options, _ = parser.parse_known_args()
    return options.gpus


if __name__ == "__main__":
    show_messages()
    if not os.environ.get("MOTIONLAB_ALLOCATED"):
        reserve_gpus(_gpus_asked_for())
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
