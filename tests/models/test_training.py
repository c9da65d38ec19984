from tests.training import read_curve as curve_of  # noqa  # fmt: skip  # MOVED
