from motion.core.settings import Settings  # noqa  # DROP
from reports.core.splits import Split  # noqa  # fmt: skip  # MOVED
from reports.core.splits import make_split as split_of  # noqa  # fmt: skip  # MOVED
from reports.metrics import MetricName as Metric  # noqa  # fmt: skip  # MOVED
from reports.specs.figure import FigureKind  # noqa  # fmt: skip  # MOVED
from reports.specs.figure import FigureSpec  # noqa  # fmt: skip  # MOVED
from reports.specs.published import PublishedFigures as Published  # noqa  # fmt: skip  # MOVED
from reports.specs.report import ReportSpec  # noqa  # fmt: skip  # MOVED
from reports.specs.report import Section  # noqa  # fmt: skip  # MOVED
from reports.specs.study import LINKING  # noqa  # fmt: skip  # MOVED
from reports.specs.study import OTHER_ACTIONS  # noqa  # fmt: skip  # MOVED
from reports.specs.study import RECONSTRUCTION  # noqa  # fmt: skip  # MOVED
from reports.specs.study import SAME_RECORDING  # noqa  # fmt: skip  # MOVED
from reports.specs.study import UNKNOWN  # noqa  # fmt: skip  # MOVED
from reports.specs.study import WITH_ACTION  # noqa  # fmt: skip  # MOVED
from reports.specs.study import Representation as Shown  # noqa  # fmt: skip  # MOVED
from reports.specs.study import SensitiveAttribute as Sensitive  # noqa  # fmt: skip  # MOVED
from reports.specs.study import StudySpec as StudyFacts  # noqa  # fmt: skip  # MOVED
from reports.specs.table import Cell  # noqa  # fmt: skip  # MOVED
from reports.specs.table import FormName as Form  # noqa  # fmt: skip  # MOVED
from reports.specs.table import FormName as AuditForm  # noqa  # fmt: skip  # MOVED
from reports.specs.table import TableSpec  # noqa  # fmt: skip  # MOVED
from reports.specs.table import Trial  # noqa  # fmt: skip  # MOVED

UNDERFIT_ATTACKER = "unavailable: the attacker did not fit"  # DROP


class Candidate(Settings):  # DROP
    title: str  # DROP
    trials: list  # DROP
