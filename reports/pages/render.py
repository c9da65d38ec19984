"""Fill in the template of a page."""

from importlib.metadata import version
from typing import Any

import jinja2
import yaml

from reports.pages.curves import Run

MAX_SKIPPED_CLIPS = 500  # that a page lists of one dataset
LIBRARIES = ("torch", "timm", "av", "numba", "scikit-learn", "numpy")


def render_page(
    template: str, *, title: str, runs: list[Run], settings: dict[str, Any], **values: Any
) -> str:
    """Return a page's HTML. All values are escaped, so users' text stays text.

    Args:
        template: Its path in `reports/`. It is `pages/report.html`, or extends that.
        title: The page's title.
        runs: The training runs, whose curves follow the body.
        settings: The config, with which the page ends.
        **values: What else the template reads.
    """
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("reports", "."),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    settings_yaml = yaml.safe_dump(
        settings, default_flow_style=None, allow_unicode=True, sort_keys=False
    )
    return environment.get_template(template).render(
        title=title,
        runs=runs,
        settings=settings_yaml,
        versions={name: version(name) for name in LIBRARIES},
        max_skipped=MAX_SKIPPED_CLIPS,
        **values,
    )
