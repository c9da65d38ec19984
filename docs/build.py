"""Build the manual as a site, in `docs/_site/`. Any warning fails the build.

So a broken link, anchor or picture fails it, and so does a page that the contents do not list.
Sphinx reads a copy that has only the manual's files, and so a link to any other file is broken.
"""

import json
import posixpath
import shutil
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from markdown_it import MarkdownIt
from sphinx.cmd.build import build_main

DOCS = Path(__file__).parent
SITE = DOCS / "_site"
HOME = "README.md"
ROOT_PAGES = (HOME, "CHANGELOG.md", "CONTRIBUTING.md")
CONTENTS = "docs/README.md"


def build_site(project: Path, site: Path) -> int:
    """Build a project's manual afresh in the folder `site`, and return Sphinx's exit status."""
    shutil.rmtree(site, ignore_errors=True)
    with TemporaryDirectory() as temporary:
        source = Path(temporary, "manual")
        not_manual = shutil.ignore_patterns("*.py", "__pycache__", SITE.name)
        shutil.copytree(project / "docs", source / "docs", ignore=not_manual)
        for page in ROOT_PAGES:
            shutil.copy(project / page, source)

        groups = listed_pages((project / CONTENTS).read_text(encoding="utf-8"))
        with (source / HOME).open("a", encoding="utf-8") as home:
            home.write(_toctree("", [f"Contents <{CONTENTS}>"]))
            for caption, pages in groups.items():
                home.write(_toctree(caption, pages))

        options = ["--fail-on-warning", "--quiet", "--conf-dir", str(DOCS)]
        options += ["--doctree-dir", str(Path(temporary, "doctrees"))]
        status = build_main([*options, str(source), str(site)])
    if status == 0:
        shutil.copy(site / "README.html", site / "index.html")
    return status


def listed_pages(contents: str) -> dict[str, list[str]]:
    """Return the site's navigation, from the text of the page of contents.

    A page is listed by the first link of a table's row, or of an item of a list. Other links are
    only mentions. A page that is listed twice stays in its first place.

    Returns:
        The pages' paths from the project's root, under the caption of each group. A caption is a
        `##` heading, followed by the `###` heading if the group has one.
    """
    groups = defaultdict(list)
    seen = {HOME, CONTENTS}
    section = ""
    caption = ""
    awaits_link = False
    tokens = MarkdownIt().enable("table").parse(contents)
    for token, following in pairwise(tokens):
        if token.type == "heading_open" and token.tag == "h2":
            section = following.content
            caption = section
        elif token.type == "heading_open" and token.tag == "h3":
            caption = f"{section}: {following.content}"
        elif token.type in ("tr_open", "list_item_open", "tr_close", "list_item_close"):
            awaits_link = token.type.endswith("_open")

        links = [child for child in token.children or [] if child.type == "link_open"]
        if awaits_link and links:
            awaits_link = False
            target = str(links[0].attrs["href"]).partition("#")[0]
            page = posixpath.normpath(f"docs/{target}")
            if page.endswith(".md") and "://" not in target and page not in seen:
                seen.add(page)
                groups[caption].append(page)
    return dict(groups)


def _toctree(caption: str, pages: list[str]) -> str:
    """Return the directive that puts a group of pages in the site's sidebar."""
    options = [":hidden:"]
    if caption:
        quoted = json.dumps(caption, ensure_ascii=False)  # an option's value is read as YAML
        options.append(f":caption: {quoted}")
    return "\n".join(["", "```{toctree}", *options, "", *pages, "```", ""])


if __name__ == "__main__":
    status = build_site(DOCS.parent, SITE)
    if status == 0:
        print("built docs/_site/index.html")
    sys.exit(status)
