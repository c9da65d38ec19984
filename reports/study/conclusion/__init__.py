"""A study's conclusion in plain sentences, computed from its estimates.

timeline.py    how well whole recordings are labelled
action.py      how well the action is recognised in clips
leaks.py       whether each sensitive attribute leaks
causes.py      whether it is the body or the scene that gives one away
protection.py  what protecting the motion buys
wording.py     a finding, and the phrases that several share
"""

from reports.study.conclusion.action import action_findings
from reports.study.conclusion.leaks import leak_findings
from reports.study.conclusion.protection import protection_finding
from reports.study.conclusion.timeline import timeline_findings
from reports.study.conclusion.wording import Finding
from reports.study.summary import StudySummary

NO_ATTACK = Finding(
    lead="Privacy was not measured.",
    text="The study was given no private fact to test for (--sensitive), such as who is in each "
    "clip. The stored motion is not anonymous.",
    alarm=True,
)


def recognition_findings(summary: StudySummary) -> list[Finding]:
    """Return the findings on any timeline and on the action. The first is the headline accuracy."""
    return [*timeline_findings(summary), *action_findings(summary)]


def conclusion(summary: StudySummary) -> list[Finding]:
    """Return the findings on any timeline, the action, each attribute, and the protection."""
    recognition = recognition_findings(summary)
    if not summary.study.sensitive:
        return [*recognition, NO_ATTACK]
    return [*recognition, *leak_findings(summary), protection_finding(summary)]
