"""What a cell of timelines is called and asks for. `reports/forms/timelines.py` reads it."""

from reports.metrics import with_intervals

TIMELINE = "timeline"  # the learner, and the setting of its cell in a study
TIMELINES_FORM = "timelines"

SEGMENTAL_METRICS = ("frame_accuracy", "edit", "f1_10", "f1_25", "f1_50")
CLASS_METRICS = (
    *("segments", "recall", "precision", "false_per_hour"),
    *("alert_threshold", "alert_recall", "alert_false_per_hour", "delay"),
)
# All that a study's conclusion and page read. A baseline's cell may ask for them too.
TIMELINE_METRICS = [
    *with_intervals(*SEGMENTAL_METRICS, "frame_accuracy_gain", "f1_50_gain"),
    "recordings",
    "recorded_seconds",
    "unlabelled_seconds",
    "segments",
    *with_intervals("recall", "precision", "false_per_hour"),
    "alert_threshold",
    *with_intervals("alert_recall", "alert_false_per_hour", "delay"),
]
