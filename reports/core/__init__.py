"""What every package of `reports` uses.

`estimates.py` has the types of a result. `splits.py` has the clips of a split, `trials.py` joins
saved scores with them, and `baselines.py` scores clips without looking at them. `timelines.py` has
whole recordings with their truth, and `prediction_intervals.py` the intervals of their measures.
"""
