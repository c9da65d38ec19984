"""What every other package uses.

- `clips` is a clip and its id, `flaws` what may be wrong with one, and `scores` what models save.
- `errors`, `messages` and `progress` tell the user. `faults` and `disk` know the machine's own
  failures, and `addresses` keeps passwords out of all that is shown.
- `settings`, `files` and `layout` are for what is read and written, and `plugins` finds extensions.
- `launch` starts a workflow's `job` on its `gpus`, and `timings` times it.
- `fork_server` lets a machine's jobs share their imports, and `forks` asks it to run one.
- `workers`, `supervisor` and `interrupts` run processes, and end them.
"""
