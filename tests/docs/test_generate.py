"""The reference pages that are generated from the code."""

import re
from typing import Annotated

import pytest
import typer
from markdown_it import MarkdownIt
from pydantic import Field

from docs.generate import COMMAND, PAGES, REFERENCE, page_text
from docs.generate.commands import command_blocks
from docs.generate.config_keys import describe_key
from docs.generate.markdown import WIDTH, paragraph
from docs.generate.python_api import function_blocks
from motion.cli.running import add_command, make_app
from motion.core.settings import Settings
from workflow.config.schema import Config


@pytest.mark.parametrize("name", PAGES)
def test_a_generated_page_is_what_the_code_gives(name):
    """Generating a page also fails if an option, a key or an argument has no description."""
    is_current = (REFERENCE / name).read_text(encoding="utf-8") == page_text(name)
    assert is_current, f"docs/reference/{name} is out of date. Run: {COMMAND}"


def test_the_page_of_keys_has_every_key_of_pydantics_own_schema():
    schema = Config.model_json_schema()
    listed = re.findall(r"\*\*`(\w+)`\*\*", page_text("config-keys.md"))
    keys = {key for model in [schema, *schema["$defs"].values()] for key in model["properties"]}
    assert set(listed) == keys
    assert listed.count("warmup_steps") == 1  # though every stage of training has it


def test_a_key_has_its_type_its_default_and_its_description_or_is_refused():
    class Base(Settings):
        """Some settings.

        Attributes:
            count: How many
                there are.
        """

        count: int = Field(3, ge=2, le=100)

    class Derived(Base):
        """More settings."""

        silent: bool = False

    words = describe_key(Derived, ("count",)).split()
    wanted = "**`count`** (whole number from 2 to 100; default `3`): How many there are."
    assert words == wanted.split()
    with pytest.raises(ValueError, match="Derived must describe `silent`"):
        describe_key(Derived, ("silent",))


def test_a_default_comes_from_the_yaml_files_before_the_class():
    flow = page_text("config-keys.md").partition("### `recipe.flow`")[2].partition("###")[0]
    assert "default `[128, 170]`; `[36, 48]` in the `demo` preset" in " ".join(flow.split())


@pytest.mark.parametrize("help_text", [None, "the speed"])
def test_an_option_with_no_sentence_of_help_is_refused(help_text):
    def walk(speed: Annotated[int, typer.Option(metavar="N", help=help_text)] = 1):
        """Walk."""

    app = make_app()
    add_command(app, walk, examples=["walk --speed 2"])
    with pytest.raises(ValueError, match="walk must describe `--speed N`"):
        list(command_blocks("walk", typer.main.get_command(app)))


def test_an_argument_that_the_docstring_leaves_out_is_refused():
    def walk(speed: int) -> None:
        """Walk."""

    with pytest.raises(ValueError, match="walk must describe `speed`"):
        list(function_blocks("walk", walk))


@pytest.mark.parametrize("marker", ["1.", "-", "#"])
def test_wrapping_a_paragraph_starts_no_list_or_heading(marker):
    text = paragraph(f"{'a' * (WIDTH - 4)} and {marker} More.")
    tokens = MarkdownIt().parse(text)
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
