"""Speed and memory. Run each as `envs/run python -m benchmarks.NAME`; see `docs/performance.md`."""
