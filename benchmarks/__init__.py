"""Speed and memory. Run each as `envs/run python -m benchmarks.NAME`.

`docs/methods/performance.md` has their methods and figures. `first_run`, `flow`, `extraction` and
`study` take `--beside FOLDER`, which times another checkout in the same run. `study` then also
lists each figure of accuracy or leakage that differs.
"""
