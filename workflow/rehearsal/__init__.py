"""`motion rehearse`: run Table 4 on a few clips, and estimate what the full run costs.

`command.py` takes these steps in order:

1. `jobs.py` plans the full table and counts its work, and `clips.py` chooses a few of its clips.
2. `cuts.py` makes config that small, and `paths.py` lets it be read from another folder.
3. Snakemake runs in the folder that `folders.py` makes.
4. `estimate.py` multiplies the measured rates by the full counts, and `printing.py` words that.
"""
