"""The figures: for each kind, a function from its spec to a matplotlib figure.

    classes.py     accuracy by class
    parameters.py  what adapting costs
    leakage.py     accuracy against leakage
    clips.py       pictures of clips
    domains.py     CDTD's latents of base and novel clips
    style.py       the colours, sizes and fonts that they share
    cells.py       which of a table's cells they show

To add a kind, write its function, and name it in `FigureKind` and in `reports/jobs/figure.py`.
"""
