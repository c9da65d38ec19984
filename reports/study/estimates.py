"""An estimate as a study compares it, and writes it for a reader who is no expert."""

from dataclasses import dataclass
from decimal import ROUND_UP, Context
from typing import NamedTuple, Self

from reports.core.estimates import Coverage, Estimate
from reports.metrics.base import Metric
from reports.results.fits import UNDERFIT_MARK
from reports.specs.study import Representation
from reports.tables.spreadsheet import DECIMALS

SIGNIFICANCE_LEVEL = 0.05
_ROUNDING_ERROR = 1e-9  # that a corrected p of exactly 0.05 may have


class ResultKey(NamedTuple):
    """A method and a setting, as `summary.csv` has them."""

    method: str
    setting: str

    @classmethod
    def of(cls, learner: str, representation: Representation | None, setting: str) -> Self:
        """Return the key of a learner on a representation, or of a baseline on None."""
        if representation is None:
            return cls(learner, setting)
        if representation.variant:
            setting = f"{representation.variant}/{setting}"
        return cls(f"{learner}_{representation.streams}", setting)


@dataclass(frozen=True)
class StudyEstimate:
    """An estimate that is rounded as in `summary.csv`.

    So a reader of that file comes to the same conclusion, and rounding errors break no ties.

    Attributes:
        metric: What was measured.
        value: In percent, or in the attribute's own unit.
        low: The lower end of its 95% interval, if that is known.
        high: The upper end.
        own_p: The p-value of its permutation test, if it has one.
        corrected_p: The p-value once it is corrected for the number of tests, if it was tested.
        is_underfit: Whether its network did not fit its training clips.
        coverage: The test clips behind it.
    """

    metric: Metric
    value: float
    low: float | None
    high: float | None
    own_p: float | None
    is_underfit: bool
    coverage: Coverage
    corrected_p: float | None = None

    @classmethod
    def rounded(cls, estimate: Estimate, metric: Metric) -> Self:
        """Take over an estimate of a table. It has no corrected p-value yet."""
        low, high = estimate.interval or (None, None)
        return cls(
            metric=metric,
            value=round(estimate.value, DECIMALS),
            low=_round_if_known(low),
            high=_round_if_known(high),
            own_p=_round_if_known(estimate.p_value),
            is_underfit=estimate.underfit is not None,
            coverage=estimate.coverage,
        )

    @property
    def is_significant(self) -> bool:
        if self.corrected_p is None:
            return False
        return self.corrected_p <= SIGNIFICANCE_LEVEL + _ROUNDING_ERROR

    @property
    def strength(self) -> float:
        """The value, with the sign by which a better prediction is greater."""
        return -self.value if self.metric.is_error else self.value

    def clearly_beats(self, other: "StudyEstimate") -> bool:
        """Tell whether the whole interval is better than another estimate's value."""
        if self.low is None or self.high is None:
            return False
        if self.metric.is_error:
            return self.high < other.value
        return self.low > other.value

    def format_number(self, number: float) -> str:
        """Write a percentage with no decimals, and an attribute's own unit with three digits."""
        if self.metric.unit is not None:
            return f"{number:z,.{self.metric.decimals}f}"
        if not self.metric.has_attribute_unit:
            return f"{number:z.0f}"
        three_digits = float(f"{number:.3g}")
        return f"{three_digits:z,g}"

    @property
    def mark(self) -> str:
        """The sign of a network that did not fit, or nothing."""
        return UNDERFIT_MARK if self.is_underfit else ""

    @property
    def text(self) -> str:
        """The value, such as `73%`."""
        unit = self.metric.unit
        if unit is None:
            unit = "" if self.metric.has_attribute_unit else "%"
        return f"{self.format_number(self.value)}{unit}{self.mark}"

    @property
    def interval_text(self) -> str:
        """The interval, such as `58 to 85`, or nothing."""
        if self.low is None or self.high is None or self.low == self.high:
            return ""
        return f"{self.format_number(self.low)} to {self.format_number(self.high)}"

    @property
    def p_text(self) -> str:
        """The corrected p, or nothing. It is rounded up, so that 0.0503 never reads as 0.05."""
        if self.corrected_p is None:
            return ""
        two_digits = Context(prec=2, rounding=ROUND_UP).create_decimal(f"{self.corrected_p:.6f}")
        return f"corrected p = {two_digits.normalize():f}"


# A study's estimates, each under its method and setting, and its metric's name.
Estimates = dict[tuple[ResultKey, str], StudyEstimate]


def _round_if_known(number: object) -> float | None:
    return round(number, DECIMALS) if isinstance(number, int | float) else None
