"""The pieces of Markdown that the generated pages share."""

import re
import textwrap
from collections.abc import Iterable

WIDTH = 120
NO_BREAK = "\0"  # stands for a space at which no line may end
CODE_SPAN = re.compile(r"`[^`]*`")
# A line that began with one of these characters could be read as a list, a heading or a quotation.
SPACE_BEFORE_MARKER = re.compile(r" (?=[-+*#>\d])")


def paragraph(text: str, first_indent: str = "", indent: str = "") -> str:
    """Return a text as wrapped lines."""
    text = " ".join(text.split())
    text = CODE_SPAN.sub(lambda span: span[0].replace(" ", NO_BREAK), text)
    text = SPACE_BEFORE_MARKER.sub(NO_BREAK, text)
    lines = textwrap.fill(
        text,
        WIDTH,
        initial_indent=first_indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return lines.replace(NO_BREAK, " ")


def paragraphs(text: str) -> list[str]:
    """Return each paragraph of a docstring, wrapped."""
    return [paragraph(part) for part in text.split("\n\n")]


def bullets(texts: Iterable[str]) -> str:
    """Return a list with an item for each text."""
    return "\n".join(paragraph(text, "- ", "  ") for text in texts)


def entry(term: str, description: str | None, where: str, remark: str = "") -> str:
    """Return the text that describes an option, a key, an argument or a field.

    Args:
        term: What is described, as a user writes it.
        description: What the code says of it.
        where: The command, class or function that has it, for the error.
        remark: What follows the term in brackets, such as its type.

    Raises:
        ValueError: The description is missing, or does not end as a sentence does.
    """
    if not description or not description.rstrip().endswith("."):
        raise ValueError(f"{where} must describe `{term}`, in whole sentences")
    brackets = f" ({remark})" if remark else ""
    return f"**`{term}`**{brackets}: {description}"


def code_block(language: str, code: str) -> str:
    """Return a fenced block of code."""
    return f"```{language}\n{code.rstrip()}\n```"


def link_to(heading: str) -> str:
    """Return a link to a heading of the same page, by the anchor that GitHub gives it."""
    anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    return f"[{heading}](#{anchor})"
