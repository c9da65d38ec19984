"""The job that writes a study's page. It is passed on, so it names no person, clip or file."""

from datetime import date
from importlib.metadata import version

from motion.core.files import write_text
from motion.core.job import Context, run_job
from motion.core.scores import LABEL
from reports.pages.matrices import confusion_matrices
from reports.pages.render import render_page
from reports.results.saved import load_results
from reports.specs.report import ReportSpec
from reports.study.anonymous import anonymous_notes, anonymous_runs, anonymous_warnings
from reports.study.chart import make_charts
from reports.study.conclusion import conclusion
from reports.study.conclusion.wording import capitalise, cue_phrases
from reports.study.counts import count_clips, count_members
from reports.study.exposure import KEY_FILE, Pseudonyms, rank_exposures
from reports.study.glossary import Glossary
from reports.study.panels import make_panels
from reports.study.pictures import draw_stored_motion
from reports.study.summary import StudySummary
from reports.study.timeline.section import TEMPLATE_VALUES, make_timeline_section


def main(spec: ReportSpec, context: Context) -> None:
    """Write the page of a study, and beside it the key to the pseudonyms that it uses."""
    (section,) = spec.sections
    table = section.read_table()
    study = table.study
    assert study is not None
    summary = StudySummary(load_results(section.csv), study)
    counts = count_clips(table, study)
    action_cells = [cell for cell in table.cells if cell.targets == [LABEL]]

    pseudonyms = Pseudonyms()
    timeline = make_timeline_section(summary, table, pseudonyms)
    rankings = rank_exposures(summary, table, pseudonyms)
    pseudonyms.save_key(context.output.with_name(KEY_FILE))

    page = render_page(
        "study/report.html",
        title=spec.title,
        runs=anonymous_runs(table),
        settings=study.settings,
        study=study,
        demo=table.demo,
        glossary=Glossary(),
        findings=conclusion(summary),
        warnings=anonymous_warnings(table),
        date=date.today().isoformat(),
        version=version("motionlab"),
        counts=counts,
        member_counts=count_members(study, counts.used),
        attacker_cues=cue_phrases(),
        pictures=draw_stored_motion(table.stores[study.dataset], study.stored, counts.used),
        charts=make_charts(summary),
        panels=make_panels(summary),
        rankings=rankings,
        key_file=KEY_FILE,
        notes=[counts.describe(), *anonymous_notes(table, study)],
        confusions=confusion_matrices(action_cells, table.splits),
        capitalise=capitalise,
        timeline=timeline,
        **TEMPLATE_VALUES,
    )
    write_text(context.output, page)


if __name__ == "__main__":
    run_job(ReportSpec, main)
