"""What every package of `reports` uses.

`estimates.py` has the types of a result. `splits.py` has the clips of a split, `trials.py` joins
saved scores with them, and `baselines.py` scores clips without looking at them.
"""
