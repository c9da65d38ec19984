"""The site's build, on a manual of a few pages."""

import re

import pytest

from docs.build import build_site, listed_pages

# myst-parser reads an attribute that a later Sphinx will lack.
pytestmark = pytest.mark.filterwarnings("ignore:.*MystReferenceResolver.app")

CONTENTS = """\
# Contents

Start with [the first tutorial](first.md).

## Tutorials

| Page | About |
|---|---|
| [First](first.md) | It uses [stores](stores.md). |

## Reference

### Stores: "the" format

- [Stores](stores.md#a-stores-recipe), as [the home page](../README.md) says.
- [Zarr](https://zarr.dev/README.md)

## The project

- [Changes](../CHANGELOG.md)
- [Contributing](../CONTRIBUTING.md)
- [First, again](first.md)
"""
MANUAL = {
    "README.md": "# Home\n\nRun it with --help, or see [a recipe](docs/stores.md#a-stores-recipe).",
    "CHANGELOG.md": "# Changes",
    "CONTRIBUTING.md": "# Contributing",
    "pyproject.toml": "",
    "docs/README.md": CONTENTS,
    "docs/first.md": "# First\n\n![A picture](picture.svg)",
    "docs/picture.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    "docs/stores.md": "# Stores\n\n## A store's `recipe`",
}


def build(folder, files):
    (folder / "docs").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text + "\n")
    return build_site(folder, folder / "site")


def test_a_page_is_listed_by_the_first_link_of_a_row_or_an_item():
    assert listed_pages(CONTENTS) == {
        "Tutorials": ["docs/first.md"],
        'Reference: Stores: "the" format': ["docs/stores.md"],
        "The project": ["CHANGELOG.md", "CONTRIBUTING.md"],
    }


def test_the_readme_is_the_home_page_and_the_contents_give_its_sidebar(tmp_path):
    assert build(tmp_path, MANUAL) == 0
    home = (tmp_path / "site/index.html").read_text()
    captions = re.findall(r'class="caption-text">(\w+)', home)
    assert captions == ["Tutorials", "Reference", "The"]
    assert "--help" in home
    anchor = re.search(r'href="docs/stores.html#([\w-]+)"', home)[1]
    assert f'id="{anchor}"' in (tmp_path / "site/docs/stores.html").read_text()


def test_a_broken_link_anchor_or_picture_and_an_unlisted_page_fail_the_build(tmp_path, capsys):
    broken = [
        "[a](no-page.md)",
        "[b](stores.md#no-anchor)",
        "[c](#no-heading)",
        "![d](no-picture.png)",
        "[e](../pyproject.toml)",
    ]
    changes = {"docs/first.md": "\n\n".join(["# First", *broken]), "docs/unlisted.md": "# Unlisted"}
    assert build(tmp_path, MANUAL | changes) == 1
    warnings = capsys.readouterr().err
    for fault in ("no-page", "no-anchor", "no-heading", "no-picture", "pyproject", "unlisted.md"):
        assert fault in warnings
    assert not (tmp_path / "site/index.html").exists()
