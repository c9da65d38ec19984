"""Start a workflow job: `python -m motion.launch MODULE ARGUMENT...`.

Importing torch makes millions of lasting objects. Left alone, the garbage collector walks them
again and again, and once more at exit, which doubles the cost of a short job.
"""

import atexit
import gc
import runpy
import sys

if __name__ == "__main__":
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
