"""Follow several sources at once: files, frames, and pipes and cameras that do not wait.

Each source is cut into pieces in a thread of its own, and one thread takes the pieces of all.

- `watcher.py` gives a model's engine those pieces, and stops the sources.
- `monitor.py` reports each source's gaps, drops, flaws and failure, with the help of `blanks.py`.
- `sources.py` names the sources, and reads them together, however they are cut.
- `backlog.py` queues the pieces between the threads, and drops windows that have waited too long.
"""
