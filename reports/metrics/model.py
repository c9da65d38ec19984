"""The size and speed of a model. Jobs in `models/` measure these, and save them by name."""

from reports.metrics.base import Metric


class LayerInputs(Metric):
    name = "inputs"
    title = "Inputs"
    decimals = 0


class LayerOutputs(Metric):
    name = "outputs"
    title = "Outputs"
    decimals = 0


class Parameters(Metric):
    name = "parameters"
    title = "Parameters"
    decimals = 0


class MillionParameters(Metric):
    name = "parameters_m"
    title = "Parameters (M)"
    decimals = 2


class Gmacs(Metric):
    """The billions of multiply-accumulate operations that one clip takes."""

    name = "gmacs"
    title = "GMACs"
    decimals = 3


class CpuLatency(Metric):
    name = "cpu_ms"
    title = "CPU (ms)"
    decimals = 0


class CpuMemory(Metric):
    name = "cpu_memory_mb"
    title = "CPU memory (MB)"
    decimals = 0


class GpuLatency(Metric):
    name = "gpu_ms"
    title = "GPU (ms)"


class GpuMemory(Metric):
    name = "gpu_memory_mb"
    title = "GPU memory (MB)"
    decimals = 0
