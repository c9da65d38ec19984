"""The settings of text encoders and language models, and the specs of the jobs that run them."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PositiveInt, StringConstraints

from motion.core.settings import Recorded, Settings

Template = Annotated[str, StringConstraints(pattern=r"\{\}")]  # `{}` stands for a class's name


class TextEncoder(Recorded):
    """A frozen model that maps a text to a vector.

    Attributes:
        library: What loads it.
        name: A model on the hub, or a folder.
        weights: For open_clip, a tag or a file.
    """

    always_written = ("library", "name", "weights")

    library: Literal["open_clip", "transformers"]
    name: str
    weights: str | None = None


class Writer(Settings):
    """A language model that writes descriptions of classes.

    Attributes:
        model: Its name at the endpoint, or for transformers.
        endpoint: The address of an OpenAI-compatible server. With none, transformers runs it here.
        key_variable: The environment variable that holds the endpoint's key.
        prompt: What it is asked of each class.
        attempts: How often it may be asked of one class.
    """

    model: str
    endpoint: str | None = None
    key_variable: str = "OPENAI_API_KEY"
    prompt: Template = (
        "Write five different sentences, one on each line, that describe the movement in a video "
        'of "{}". Say how the body and any objects move. Say nothing of colours, clothes or '
        "places. Use under twenty words for each."
    )
    attempts: PositiveInt = 8


class Text(Settings):
    """The `text` section of config.

    Attributes:
        encoder: What encodes all texts.
        templates: The prompts into which a class's name goes. Their vectors are averaged.
        descriptions: For a benchmark or a dataset, a file, the name of a set of ours, or `none`.
        overrides: A file whose descriptions win over all others.
        writer: What describes the classes that no file does.
    """

    encoder: TextEncoder
    templates: list[Template] = Field(min_length=1)
    descriptions: dict[str, Path]
    overrides: Path | None
    writer: Writer | None


class TextSpec(Settings):
    """What the job `models.text.bank` is told.

    Attributes:
        descriptions: The sentences that describe each class. With none, the bank has only names.
        written: The output of `models.text.describe`, for the classes that `descriptions` lacks.
    """

    encoder: TextEncoder
    templates: list[str]
    classes: list[str]
    descriptions: dict[str, list[str]] = {}
    written: Path | None = None


class DescriptionSpec(Settings):
    """What the job `models.text.describe` is told.

    Attributes:
        kept: The folder that keeps each class's descriptions as soon as they are written, so that
            a job that fails need not ask for them again.
    """

    writer: Writer
    classes: list[str]
    kept: Path
