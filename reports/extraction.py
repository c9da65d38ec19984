from reports.results.extraction import read_extraction_issues as findings  # noqa  # fmt: skip  # MOVED
