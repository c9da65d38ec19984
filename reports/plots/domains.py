"""CDTD's Figures 6 and 7: base clips against novel ones."""

import numpy as np
from matplotlib.figure import Figure, SubFigure
from umap import UMAP

from reports.plots import BLUE, blank
from reports.settings import FigureSpec

COLOURS = {"base": "#c0392b", "novel": BLUE}
LATENTS, POINTS = 3, 600


def domains(spec: FigureSpec) -> Figure:
    figure = blank(3.1 * len(spec.comparisons) + 0.9)
    parts = figure.subfigures(len(spec.comparisons), squeeze=False).flat
    for part, (title, path) in zip(parts, spec.comparisons.items(), strict=True):
        with np.load(path) as file:
            arrays = dict(file)
        part.suptitle(title, fontsize=10)
        panels = part.subfigures(1, 4)
        _embedding(panels[0], {side: arrays[f"{side}_features"] for side in COLOURS})
        latents = {side: arrays[f"{side}_latents"] for side in COLOURS}
        _pairs(panels[1], "(b) Latents", latents, latents, "z")
        for panel, name, key in (
            (panels[2], "(c) Next, by own u", "own"),
            (panels[3], "(d) Next, by shared u", "shared"),
        ):
            following = {side: arrays[f"{side}_next_{key}"] for side in COLOURS}
            before = {
                side: latents[side][:, -following[side].shape[1] - 1 : -1] for side in COLOURS
            }
            _pairs(panel, name, before, following, "next z")
    return figure


def _embedding(panel: SubFigure, features: dict[str, np.ndarray]) -> None:
    joined = np.concatenate(list(features.values()))
    places = UMAP(n_neighbors=min(15, len(joined) - 1), random_state=0, n_jobs=1).fit_transform(
        joined
    )
    axes = panel.add_subplot(xticks=[], yticks=[])
    for (side, colour), points in zip(
        COLOURS.items(), np.split(places, [len(features["base"])]), strict=True
    ):
        axes.scatter(
            points[:, 0], points[:, 1], s=4, color=colour, label=side, alpha=0.6, linewidths=0
        )
    axes.legend(fontsize=8, markerscale=3)
    panel.suptitle("(a) Features, by UMAP", fontsize=9)


def _pairs(
    panel: SubFigure,
    title: str,
    across: dict[str, np.ndarray],
    up: dict[str, np.ndarray],
    name: str,
) -> None:
    count = min(LATENTS, across["base"].shape[-1])
    for (row, column), axes in np.ndenumerate(panel.subplots(count, count, squeeze=False)):
        for side, colour in COLOURS.items():
            x, y = across[side][..., column].ravel(), up[side][..., row].ravel()
            some = np.random.default_rng(0).permutation(len(x))[:POINTS]
            if across is up and row == column:
                axes.hist(x, 20, density=True, color=colour, alpha=0.5)
            else:
                axes.scatter(x[some], y[some], s=2, color=colour, alpha=0.4, linewidths=0)
        axes.set(xticks=[], yticks=[])
        axes.set_xlabel(f"z{column + 1}" if row == count - 1 else "", fontsize=7)
        axes.set_ylabel("" if column else f"{name}{row + 1}", fontsize=7)
    panel.suptitle(title, fontsize=9)
