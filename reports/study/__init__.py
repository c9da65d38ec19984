"""A study's answers, for readers who are no experts. All of them come from its typed results.

    summary.py       looks its estimates up, with their corrected p-values
    estimates.py     how one estimate is compared and written
    significance.py  which tests are corrected together
    conclusion/      the findings in plain sentences
    timeline/        what it says of whole recordings
    glossary.py      the words that such a reader lacks, defined before their first use
    brief.py         the main figures and the conclusion, for a terminal

The rest is for its page, whose template is `report.html`:

    chart.py         accuracy against leakage
    panels.py        the tables
    counts.py        how many clips and people it used
    exposure.py      who is most exposed, under pseudonyms
    pictures.py      what the stored motion looks like
    anonymous.py     notes, warnings and runs, without what names a person, a clip or a file
"""
