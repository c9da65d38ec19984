"""The plot of base clips against novel ones: CDTD's Figures 6 and 7."""

import numpy as np
from matplotlib.figure import Figure, SubFigure

from reports.plots.style import BLUE, RED, new_figure
from reports.specs.figure import FigureSpec

DOMAIN_COLOURS = {"base": RED, "novel": BLUE}
MAX_LATENTS = 3
MAX_POINTS = 600  # of one domain in one scatter plot
MAX_NEIGHBOURS = 15  # UMAP's

# An array for each of the two domains.
ByDomain = dict[str, np.ndarray]


def plot_domains(spec: FigureSpec) -> Figure:
    """Plot a row for each comparison: its features, its latents, and the prior's next latents."""
    figure = new_figure(3.1 * len(spec.comparisons) + 0.9)
    rows = figure.subfigures(len(spec.comparisons), squeeze=False).flat
    for row, (title, path) in zip(rows, spec.comparisons.items(), strict=True):
        with np.load(path) as file:
            arrays = dict(file)
        row.suptitle(title, fontsize=10)
        _draw_comparison(row, arrays)
    return figure


def _draw_comparison(row: SubFigure, arrays: dict[str, np.ndarray]) -> None:
    def by_domain(name: str) -> ByDomain:
        return {domain: arrays[f"{domain}_{name}"] for domain in DOMAIN_COLOURS}

    latents = by_domain("latents")
    panels = row.subfigures(1, 4, squeeze=False)[0]
    _draw_embedding(panels[0], "(a) Features, by UMAP", by_domain("features"))
    _draw_pairs(panels[1], "(b) Latents", latents, latents, "z")
    _draw_transitions(panels[2], "(c) Next, by own u", latents, by_domain("next_own"))
    _draw_transitions(panels[3], "(d) Next, by shared u", latents, by_domain("next_shared"))


def _draw_embedding(panel: SubFigure, title: str, features: ByDomain) -> None:
    from umap import UMAP  # it takes many seconds to import, and no other plot needs it

    joined = np.concatenate([features["base"], features["novel"]])
    umap = UMAP(n_neighbors=min(MAX_NEIGHBOURS, len(joined) - 1), random_state=0, n_jobs=1)
    embedded = umap.fit_transform(joined)
    n_base = len(features["base"])
    points = {"base": embedded[:n_base], "novel": embedded[n_base:]}

    axes = panel.add_subplot(xticks=[], yticks=[])
    for domain, colour in DOMAIN_COLOURS.items():
        x, y = points[domain].T
        axes.scatter(x, y, s=4, color=colour, label=domain, alpha=0.6, linewidths=0)
    axes.legend(fontsize=8, markerscale=3)
    panel.suptitle(title, fontsize=9)


def _draw_transitions(panel: SubFigure, title: str, latents: ByDomain, predicted: ByDomain) -> None:
    """Plot the latents that the prior predicts for the last steps against those one step before."""
    previous = {}
    for domain in DOMAIN_COLOURS:
        n_steps = predicted[domain].shape[1]
        previous[domain] = latents[domain][:, -n_steps - 1 : -1]
    _draw_pairs(panel, title, previous, predicted, "next z")


def _draw_pairs(
    panel: SubFigure, title: str, x_latents: ByDomain, y_latents: ByDomain, y_name: str
) -> None:
    """Plot each of the first few latents against each. One against itself is a histogram."""
    n_latents = min(MAX_LATENTS, x_latents["base"].shape[-1])
    grid = panel.subplots(n_latents, n_latents, squeeze=False)
    for (row, column), axes in np.ndenumerate(grid):
        for domain, colour in DOMAIN_COLOURS.items():
            x = x_latents[domain][..., column].ravel()
            y = y_latents[domain][..., row].ravel()
            if x_latents is y_latents and row == column:
                axes.hist(x, bins=20, density=True, color=colour, alpha=0.5)
            else:
                sample = np.random.default_rng(0).permutation(len(x))[:MAX_POINTS]
                axes.scatter(x[sample], y[sample], s=2, color=colour, alpha=0.4, linewidths=0)
        axes.set(xticks=[], yticks=[])
        if row == n_latents - 1:
            axes.set_xlabel(f"z{column + 1}", fontsize=7)
        if column == 0:
            axes.set_ylabel(f"{y_name}{row + 1}", fontsize=7)
    panel.suptitle(title, fontsize=9)
