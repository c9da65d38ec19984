"""Score predicted timelines against the intervals that people marked. It needs only numpy.

truth.py         labelled intervals to the truth of a recording, which training uses too
recordings.py    the folds' predictions, joined with that truth
segmental.py     frame accuracy, edit score and segmental F1
classes.py       the found and the false segments of one class
alert_curves.py  the found and the false alerts of one class, at each threshold
thresholds.py    the choice of a threshold for each class's alert
"""
