"""Speed and memory. Run each as `envs/run python -m benchmarks.NAME`.

`docs/methods/performance.md` has their methods and figures.
"""
