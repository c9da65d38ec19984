"""Each kind of study defines a word before it uses it, on its page and in the terminal."""

import html
import re

import pytest

from motion.core.scores import TrainingAccuracy
from motion.streams.flow import FlowStream
from motion.streams.mhi import MhiStream
from reports.core.estimates import Estimate
from reports.jobs import study_report
from reports.pages.matrices import ConfusionMatrix
from reports.results.saved import save_results
from reports.specs.study import Representation
from reports.specs.table import Trial
from reports.study.brief import brief
from reports.study.counts import ClipCounts
from reports.study.exposure import Exposure, Ranking
from reports.study.glossary import WORDS, Glossary
from tests.reports.cells import make_cell, make_table, write_run
from tests.reports.studies import FLOW, PROTECTED, attribute, result, summarise, within
from tests.reports.timeline_studies import PREDICTIONS, run_study, write_page
from workflow.study.notes import LOWER_BOUND, NO_ATTACK, TIMELINE_NOT_ATTACKED

# What a lay reader lacks. This list does not come from the glossary, so that it can find a gap.
JARGON = (
    *("flow", "MHI", "RGB", "protected flow|strength", "streams?", "extraction", "trimmed"),
    *("models?", "learners?", "networks?", "descriptors", "probe", "DINOv2", r"I3D\w*"),
    *("folds?", "held-out", "trials?", "epochs?", "loss", "class(es)?", "groups?"),
    *("sensitive columns?", "attack(er)?s?", "leak(s|age)?", "panel", "headline", "audit"),
    *("link(ing|ed)", "AUC", "equal error rate", "chance", "majority", "intervals?"),
    *("corrected p", "timeline", "segments?", "frame accuracy", "F1@50", "F1@25", "edit score"),
    *("recall", "precision", "alerts?", "thresholds?", "delay", "idle", "crowded"),
    *("baseline", "attribute", "representation", "permutations?"),
)
# What the researcher at the terminal knows of those.
COMMON = (
    *("flow", "RGB", "models?", "networks?", "class(es)?"),
    *("sensitive columns?", "chance", "intervals?"),
)
MARK = "§"  # stands on each side of a term where it is defined

RGB = Representation(title="RGB", streams="rgb", is_motion=False)
MHI = Representation(title="MHI", streams="mhi")
STORED_PROTECTED = Representation(title="protected flow (strength 1)", streams="flow", strength=1)
TITLES = {
    "background": "Background",
    "descriptors": "Descriptors",
    "dinov2": "DINOv2",
    "probe": "Linear probe",
    "i3d": "I3D",
}
PERSON = attribute("person", identity=True, names_people=True, same_recording="person/same")
AGE = attribute("age", numeric=True)
# The sensitive columns and the inputs of each kind of study.
KINDS = {
    "no sensitive column": ([], [RGB, FLOW, MHI]),
    "sensitive columns": ([PERSON, AGE], [RGB, FLOW, MHI]),
    "sweep": ([PERSON], [RGB, FLOW, PROTECTED]),
    "protection": ([PERSON], [RGB, STORED_PROTECTED]),
    "store": ([PERSON], [STORED_PROTECTED]),
}


def used_too_early(text, known=()):
    """Return the jargon whose first use does not lie between two marks."""
    text = " ".join(text.split())
    early = []
    for word in JARGON:
        first = re.search(rf"\b({word})\b", text, re.IGNORECASE)
        if first and word not in known and text.count(MARK, 0, first.start()) % 2 == 0:
            early.append(first.group())
    return early


def page_text(page):
    """Return what a reader sees, but for commands and config, with the defined terms marked."""
    page = re.sub(r"<(style|code|pre)\b.*?</\1>", " ", page, flags=re.DOTALL)
    page = re.sub(r"</?dfn>", MARK, page)
    return html.unescape(re.sub(r"<[^>]*>", " ", page))


def terminal_text(summary):
    """Return what is printed, with the term of each line `Term: meaning` marked."""
    printed = "\n".join(brief(summary))
    return re.sub(r"^([\w@,-]+(?: [\w@]+){0,2}): ", rf"{MARK}\1{MARK} ", printed, flags=re.M)


def leaking_results(inputs):
    """Return results in which every attack succeeds, so that the report says all that it can."""
    leak = within(70, 55, 83, p_value=0.0001)
    poor_fit = Estimate(12, underfit=TrainingAccuracy(balanced_top1=15, chance=10))
    results = [
        result("chance", "action", top1=10),
        result("majority", "action", top1=30),
        result("i3d_flow", "action", top1=poor_fit),
        result("chance", "person", balanced_top1=11),
        result("chance", "person/same", balanced_top1=11),
        result("chance", "age", mae=90),
    ]
    outcomes = {
        ("descriptors", "action"): {"top1": within(90, 80, 95)},
        ("probe", "action"): {"top1": within(80, 70, 90)},
        ("descriptors", "unknown motion"): {"unknown_below": 65},
        ("background", "person"): {"balanced_top1": leak},
        ("dinov2", "person"): {"balanced_top1": leak},
        ("whole_clip", "person"): {"balanced_top1": leak},
        ("whole_clip", "person/same"): {"balanced_top1": leak},
        ("whole_clip", "person/other actions"): {"balanced_top1": leak},
        ("whole_clip", "person/linking"): {"auc": leak, "eer": leak},
        ("whole_clip", "reconstruction"): {"explained": leak},
        ("whole_clip", "age"): {"mae": leak},
        ("background", "age"): {"mae": leak},
    }
    for shown in inputs:
        for (learner, setting), metrics in outcomes.items():
            prefix = f"{shown.variant}/" if shown.variant else ""
            results.append(result(f"{learner}_{shown.streams}", prefix + setting, **metrics))
    return results


def clip_study(folder, monkeypatch, kind):
    """Return a study's page and summary. What the job would read from stores is made up too."""
    sensitive, inputs = KINDS[kind]
    results = leaking_results(inputs)
    learners = ["descriptors", "probe", "i3d"]
    summary = summarise(
        results,
        sensitive,
        inputs=inputs,
        learners=learners,
        attackers=TITLES,
        members={"people": []},
    )
    notes = ["The action is tested over 3 folds.", "The first learner reads flow."]
    notes += [LOWER_BOUND, TIMELINE_NOT_ATTACKED] if sensitive else [NO_ATTACK]
    run = write_run(folder / "study-i3d_flow-lab-0a")
    table = make_table(make_cell([Trial(runs=[str(run)])]), stores={"lab": ""}, study=summary.study)
    (folder / "table.json").write_text(table.model_copy(update={"notes": notes}).model_dump_json())
    save_results(folder / "summary.csv", results)

    streams = [FlowStream(), MhiStream()] if MHI in inputs else [FlowStream()]
    ranking = Ranking("person", [Exposure("#1", 10, 70, (35, 93))])
    made_up = {
        "count_clips": ClipCounts({"0"}, n_skipped=1, n_not_found=0, n_trained=None, n_scored=1),
        "draw_stored_motion": dict.fromkeys(streams, ""),
        "rank_exposures": [ranking] if sensitive else [],
        "confusion_matrices": [ConfusionMatrix("Descriptors, flow: action", ["a"], [[1]], [])],
    }
    for name, value in made_up.items():
        monkeypatch.setattr(study_report, name, lambda *_, value=value: value)
    return write_page(folder), summary


@pytest.mark.parametrize("kind", KINDS)
def test_a_study_of_clips_defines_each_word_before_its_first_use(tmp_path, monkeypatch, kind):
    page, summary = clip_study(tmp_path, monkeypatch, kind)
    assert used_too_early(page_text(page)) == []
    assert used_too_early(terminal_text(summary), known=COMMON) == []


@pytest.mark.parametrize("options", [{}, {"background": "other"}, {"unread": PREDICTIONS}])
def test_a_study_of_recordings_defines_each_word_before_its_first_use(tmp_path, options):
    _, summary = run_study(tmp_path, **options)
    assert used_too_early(page_text(write_page(tmp_path))) == []
    assert used_too_early(terminal_text(summary), known=COMMON) == []


def test_the_check_finds_a_word_that_is_defined_late_or_never():
    page = "<p>The AUC of flow.</p> <dfn>Flow</dfn>: motion. <dfn>MHI</dfn>: more. An MHI."
    assert used_too_early(page_text(page)) == ["flow", "AUC"]


def test_only_the_words_of_the_conclusion_come_before_it(tmp_path, monkeypatch):
    page, _ = clip_study(tmp_path, monkeypatch, "no sensitive column")
    opening = page.partition('<ul class="points">')[0]
    expected = ["MHI", "Model", "Network", "I3D, X3D", "Sensitive column", "Attacker", "Interval"]
    assert re.findall("<dfn>(.*?)</dfn>", opening) == expected


def test_a_word_is_defined_once_and_after_the_words_that_its_definition_needs():
    glossary = Glossary()
    terms = [word.term for word in glossary.introduce("It\nleaks.")]
    assert terms == ["Sensitive column", "Attacker", "Leak, leakage"]
    assert glossary.introduce("The attacker's leakage") == []


def test_no_definition_needs_a_later_one():
    for position, word in enumerate(WORDS):
        needed = [later.term for later in WORDS[position + 1 :] if later.is_in(word.meaning)]
        assert needed == [], word.term
