"""The job behind Table 9: each layer's shape, read from a built model."""

from torch import Tensor, nn

from models.cdtd.model import Cdtd
from models.cdtd.prior import Transition
from models.cdtd.settings import LayersSpec
from motion.core.job import Context, run_job
from motion.core.scores import Measurements, save_measurements


def layer_shapes(model: Cdtd) -> Measurements:
    """A transition layer is one matrix for each latent."""
    layers: dict[str, tuple[Tensor, Tensor]] = {}
    for part, module in [*model.representation.named_children(), ("classifier", model.classifier)]:
        if isinstance(module, Transition):
            for number, pair in enumerate(zip(module.weights, module.biases, strict=True), 1):
                layers[f"{part}/{number}"] = pair
        dense = [(name, m) for name, m in module.named_modules() if isinstance(m, nn.Linear)]
        for number, (name, layer) in enumerate(dense, 1):
            layers[f"{part}/{name if part == 'estimator' else number}"] = layer.weight, layer.bias
    return {
        name: {"inputs": w.shape[-1], "outputs": w.shape[-2], "parameters": w.numel() + b.numel()}
        for name, (w, b) in layers.items()
    }


def main(spec: LayersSpec, context: Context) -> None:
    save_measurements(context.output, layer_shapes(Cdtd.load(spec.model)))


if __name__ == "__main__":
    run_job(LayersSpec, main)
