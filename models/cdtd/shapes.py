"""The job behind Table 9: each layer's shape, read from a built model."""

from torch import Tensor, nn

from models.cdtd.layers import DomainEstimator
from models.cdtd.model import Cdtd
from models.cdtd.prior import Transition
from models.cdtd.settings import LayersSpec
from motion.core.job import Context, run_job
from motion.core.scores import Measurements, save_measurements


def layer_shapes(model: Cdtd) -> Measurements:
    """Return the `inputs`, `outputs` and `parameters` of each linear layer, by `PART/LAYER`."""
    parts = dict(model.representation.named_children()) | {"classifier": model.classifier}
    shapes = {}
    for part, module in parts.items():
        for layer, (weight, bias) in _linear_layers(module).items():
            shapes[f"{part}/{layer}"] = {
                "inputs": weight.shape[-1],
                "outputs": weight.shape[-2],
                "parameters": weight.numel() + bias.numel(),
            }
    return shapes


def _linear_layers(module: nn.Module) -> dict[str, tuple[Tensor, Tensor]]:
    """Return each layer's weight and bias. The estimator's have names, and the others numbers."""
    layers: dict[str, tuple[Tensor, Tensor]] = {
        name: (layer.weight, layer.bias)
        for name, layer in module.named_modules()
        if isinstance(layer, nn.Linear)
    }
    if isinstance(module, DomainEstimator):
        return layers
    if isinstance(module, Transition):  # each of its layers has a matrix for every latent
        pairs = list(zip(module.weights, module.biases, strict=True))
    else:
        pairs = list(layers.values())
    return {str(number): pair for number, pair in enumerate(pairs, start=1)}


def main(spec: LayersSpec, context: Context) -> None:
    """Save the shapes of a model's layers."""
    save_measurements(context.output, layer_shapes(Cdtd.load(spec.model)))


if __name__ == "__main__":
    run_job(LayersSpec, main)
