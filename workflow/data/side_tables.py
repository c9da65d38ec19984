"""Choose the columns that go into a store's side table. A study keeps only those that it uses."""

from motion.core.clips import Clip
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.tables.people import person_columns
from motion.datasets.tables.spreadsheet import column_name
from workflow.config.schema import Config, Study


def side_table_clips(config: Config, benchmarks: Benchmarks, benchmark: str) -> list[Clip]:
    """Return a benchmark's clips, with the attributes that its store may keep.

    Where its dataset is studied, those are the groups, the people, the recordings and the
    sensitive columns. Any other dataset keeps all.
    """
    table = benchmarks.located(benchmark)
    studies = _dataset_studies(config, benchmarks, benchmark)
    if not studies:
        return table.clips
    names = [*group_columns(config, benchmarks, benchmark), *person_columns(table.attributes())]
    for study in studies:
        if study.recording:
            names.append(study.recording)
        names += study.sensitive
    columns = [column_name(name) for name in names]
    return [clip.only(columns) for clip in table.clips]


def group_columns(config: Config, benchmarks: Benchmarks, benchmark: str) -> list[str]:
    """Return the columns whose values the studies of a benchmark's dataset keep apart."""
    columns = set()
    for study in _dataset_studies(config, benchmarks, benchmark):
        group = study.group or config.benchmark(study.dataset).apart
        if group:
            columns.add(column_name(group))
    return sorted(columns)


def _dataset_studies(config: Config, benchmarks: Benchmarks, benchmark: str) -> list[Study]:
    dataset = benchmarks.dataset_name(benchmark)
    studies = config.studies.values()
    return [study for study in studies if benchmarks.dataset_name(study.dataset) == dataset]
