"""What an audit measures, besides top-1 and macro-F1.

These classes only say how a table names and shows a metric. `motion/audit/leakage.py` computes all
of an audit's numbers, and never calls a metric's class. An audit keeps each attacker's guesses, and
no probabilities, so it cannot have a metric that needs those, such as top-2.

To measure something new in an audit, such as the worst class's recall:

1. Give it a class in this package. A `ClassificationMetric` serves the other tasks too.
2. In `class_statistics` of `motion/audit/leakage.py`, add its value in percent under its `name`.
   With an `interval_title`, it needs `NAME_low` and `NAME_high` too. If chance has a value, add
   that in `chance_statistics`. Numbers, pairs and pictures each have their own function there.
3. A column's `metrics` can now name it. To have it in every audit and study by default, add it to
   `CLASS_METRICS` in `workflow/tasks/audit.py`.
"""

from reports.metrics.base import Metric


class Auc(Metric):
    """In linking, the area under the ROC curve of telling whether two clips show one person."""

    name = "auc"
    title = "AUC"
    interval_title = "AUC's interval"
    is_score = True


class EqualErrorRate(Metric):
    """In linking, the error rate at which false matches and missed matches are equally common."""

    name = "eer"
    title = "EER"
    interval_title = "EER's interval"
    is_score = True
    is_error = True


class ExplainedError(Metric):
    """How much less squared error a rebuilt frame has than the mean picture, in percent."""

    name = "explained"
    title = "Explained"
    interval_title = "Explained: interval"
    is_score = True


class MeanAbsoluteError(Metric):
    """How far off the guesses at a numeric attribute are."""

    name = "mae"
    title = "MAE"
    interval_title = "MAE's interval"
    decimals = 2
    is_error = True
    has_attribute_unit = True


class MaePValue(Metric):
    """The p-value of an attack on a numeric attribute, which is attacked as classes too."""

    name = "mae_p_value"
    title = "MAE's p"
    decimals = 4


class MaeBeyondAction(Metric):
    """How much less error an attacker has with the motion than with the action alone."""

    name = "mae_beyond_action"
    title = "MAE beyond the action"
    interval_title = "MAE beyond: interval"
    decimals = 2
    has_attribute_unit = True


class BeyondAction(Metric):
    """The points of balanced top-1 that the motion adds to the action alone."""

    name = "beyond_action"
    title = "Beyond the action"
    interval_title = "Beyond: interval"


class Psnr(Metric):
    """The peak signal-to-noise ratio of the rebuilt frames."""

    name = "psnr"
    title = "PSNR (dB)"


class MeanPicturePsnr(Metric):
    """The PSNR of the mean of the training frames, which is the baseline of rebuilding."""

    name = "mean_picture_psnr"
    title = "Mean picture's PSNR"


class PValue(Metric):
    """The p-value of an attack's permutation test, not corrected for the number of tests."""

    name = "p_value"
    title = "p"
    decimals = 4
