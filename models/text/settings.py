"""The settings of text encoders and language models, and the specs of the jobs that run them."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PositiveInt, StringConstraints

from motion.core.settings import Recorded, Settings

Template = Annotated[str, StringConstraints(pattern=r"\{\}")]  # `{}` stands for a class's name


class TextEncoder(Recorded):
    """A frozen model that maps a text to a vector.

    Attributes:
        library: The library that loads the encoder.
        name: The encoder's name in that library or on the Hugging Face hub, or a folder.
        weights: For `open_clip`, the tag of published weights, or a file of weights.
    """

    always_written = ("library", "name", "weights")

    library: Literal["open_clip", "transformers"]
    name: str
    weights: str | None = None


class Writer(Settings):
    """A language model that writes descriptions of classes.

    Attributes:
        model: The model's name at the endpoint, or its name for transformers.
        endpoint: The address of an OpenAI-compatible server. With `null`, transformers runs the
            model on the machine that runs Snakemake.
        key_variable: The environment variable that holds the endpoint's API key.
        prompt: What the model is asked about each class. `{}` stands for the class's name.
        attempts: The largest number of times that the model is asked about one class.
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
        encoder: The frozen model that turns each text into a vector. An encoder that you or a
            preset name replaces all three of its keys. If it cannot be loaded, the run stops, and
            no other takes its place.
        templates: The prompts into which a class's name is put, in place of `{}`. Their vectors are
            averaged.
        descriptions: Where the descriptions of classes come from, for each dataset or benchmark.
            Give a file, the name of a built-in set such as `hmdb51`, or `none` to use the names
            alone.
        overrides: A file of your own descriptions, which are used in place of any others.
        writer: The language model that describes the classes that no file describes.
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
