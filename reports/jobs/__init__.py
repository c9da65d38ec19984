"""The modules that the workflow runs. Each reads its spec, and writes its files.

`table.py` writes a table, `figure.py` a plot, `report.py` the page that gathers those, and
`study_report.py` the page of a study.
"""
