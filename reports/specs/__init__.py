"""What the planner tells the jobs of `reports`. It imports these, so they import nothing heavy.

`table.py` has a table and its cells, `published.py` the figures of papers, `study.py` what a study
adds to its table, `timeline.py` the names of a cell of timelines, `figure.py` a plot, and
`report.py` a page.
"""
