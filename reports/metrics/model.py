"""The size and speed of a model. Jobs in `models/` measure these, and save them by name."""

from reports.metrics.base import Metric


class LayerInputs(Metric):
    """How many values a layer takes in."""

    name = "inputs"
    title = "Inputs"
    decimals = 0


class LayerOutputs(Metric):
    """How many values a layer gives out."""

    name = "outputs"
    title = "Outputs"
    decimals = 0


class Parameters(Metric):
    """The number of weights in a layer or a model."""

    name = "parameters"
    title = "Parameters"
    decimals = 0


class MillionParameters(Metric):
    """The number of a model's weights, in millions."""

    name = "parameters_m"
    title = "Parameters (M)"
    decimals = 2


class Gmacs(Metric):
    """The billions of multiply-accumulate operations that one clip takes."""

    name = "gmacs"
    title = "GMACs"
    decimals = 3


class CpuLatency(Metric):
    """The median time that a network takes on one CPU thread."""

    name = "cpu_ms"
    title = "CPU (ms)"
    decimals = 0


class CpuMemory(Metric):
    """The peak memory that a network takes on the CPU."""

    name = "cpu_memory_mb"
    title = "CPU memory (MB)"
    decimals = 0


class GpuLatency(Metric):
    """The median time that a network takes on a GPU."""

    name = "gpu_ms"
    title = "GPU (ms)"


class GpuMemory(Metric):
    """The peak memory that a network takes on a GPU."""

    name = "gpu_memory_mb"
    title = "GPU memory (MB)"
    decimals = 0
