"""The whole network: an encoder of one or two streams, and its heads."""

from torch import Tensor, nn

from models.core.saving import PortableModel
from models.networks.encoder import Encoder
from models.networks.heads import TextHead, build_class_head, build_mlp
from models.networks.inputs import Inputs, count_clips, evaluation_inputs
from models.networks.settings import NetworkConfig
from motion.core.clips import is_binary
from motion.core.scores import CLASS_HEAD, LABEL


class Network(PortableModel):
    """An encoder, with the heads that its config asks for.

    It has a `class_head` if the config has classes, and an `attribute_head` if it has attributes.

    Args:
        config: The network's settings.
        bank: A text bank for the classes. Without one, `text_head` is None.
    """

    config_class = NetworkConfig
    config: NetworkConfig

    def __init__(self, config: NetworkConfig, bank: dict[str, Tensor] | None = None) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(config.architecture)
        features = self.encoder.features
        self.text_head = TextHead(features, bank, config.adapter) if bank else None
        if config.classes:
            self.class_head = build_class_head(features, len(config.classes))
        self._attribute_outputs = [
            1 if is_binary(values) else len(values) for values in config.attributes.values()
        ]
        if config.attributes:
            self.attribute_head = build_mlp(features, sum(self._attribute_outputs))

    def forward(self, inputs: Inputs) -> Tensor:
        """Return the embedding [B, features] of clips that are each [B, C, T, H, W]."""
        repeats = self.config.frame_repeats
        if repeats:
            inputs = {kind: frame.expand(-1, -1, repeats, -1, -1) for kind, frame in inputs.items()}
        return self.encoder(inputs)

    def attribute_logits(self, embedding: Tensor) -> dict[str, Tensor]:
        """Return the logits [B, values] of each attribute.

        A yes-or-no attribute has one output, which is set beside a zero. Its softmax is then a
        sigmoid, and its cross-entropy the binary one.
        """
        outputs = self.attribute_head(embedding).float().split(self._attribute_outputs, dim=1)
        logits = {}
        for (name, values), output in zip(self.config.attributes.items(), outputs, strict=True):
            n_zeros = len(values) - output.shape[1]
            logits[name] = nn.functional.pad(output, (n_zeros, 0))
        return logits

    def action_logits(self, embedding: Tensor) -> dict[str, Tensor]:
        """Return logits [B, classes]: the predicting head's as `LABEL`, and the class head's.

        The text head takes the nearest prototype (Eq. 9).
        """
        class_logits = self.class_head(embedding)
        logits = {LABEL: class_logits, CLASS_HEAD: class_logits}
        head = self.text_head
        if head and self.config.predicting_head == "text":
            logits[LABEL] = head.logits(head.project(embedding), head.prototypes())
        return logits

    def predict(self, inputs: Inputs) -> dict[str, Tensor]:
        """Return the probabilities of each attribute's values, or else of the classes."""
        embedding = self(inputs)
        if self.config.attributes:
            logits = self.attribute_logits(embedding)
        else:
            logits = self.action_logits(embedding)
        return {target: values.float().softmax(1) for target, values in logits.items()}

    def use_classes(self, classes: list[str], bank: dict[str, Tensor]) -> None:
        """Have the text head predict other classes than those it was trained on, by their bank."""
        assert self.text_head is not None
        self.text_head.vectors = bank["vectors"]
        self.text_head.shares = bank["shares"]
        self.config = self.config.model_copy(update={"classes": classes, "predicting_head": "text"})

    def start_from(self, pretrained: "Network") -> None:
        """Take a pretrained encoder, text projection and adapter. The other heads stay fresh."""
        self.encoder.load_state_dict(pretrained.encoder.state_dict())
        if self.text_head and pretrained.text_head:
            self.text_head.project.load_state_dict(pretrained.text_head.project.state_dict())
            if self.config.adapter and pretrained.config.adapter:
                self.text_head.adapter.load_state_dict(pretrained.text_head.adapter.state_dict())

    @staticmethod
    def arguments_from_weights(weights: dict[str, Tensor]) -> dict[str, object]:
        """Return the text bank, if the saved weights hold one."""
        if "text_head.vectors" not in weights:
            return {}
        bank = {"vectors": weights["text_head.vectors"], "shares": weights["text_head.shares"]}
        return {"bank": bank}


def predict_stored(network: Network, stored: Inputs) -> dict[str, Tensor]:
    """Return what `Network.predict` does, from stored clips [B, T, C, H, W].

    A single-frame model sees each of the T frames alone, and its probabilities are averaged.
    """
    n_clips = count_clips(stored)
    if network.config.frame_repeats:
        stored = {kind: clips.flatten(0, 1)[:, None] for kind, clips in stored.items()}
    predictions = network.predict(evaluation_inputs(stored, network.config))
    return {
        target: probabilities.unflatten(0, (n_clips, -1)).mean(1)
        for target, probabilities in predictions.items()
    }
