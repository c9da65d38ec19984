"""A table's typed results, and what else a report reads of the runs and stores behind it.

compute.py     a spec to its results, measured and published
saved.py       the results in a file, so that only the table's job computes them
rows.py        the results as one number a row, which is how tables are written
fits.py        whether a network fitted its own training clips
confusions.py  which classes were taken for which
extraction.py  the clips that extraction skipped or warned of
"""
