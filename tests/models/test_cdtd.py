from tests.cdtd import SMALL_DYNAMICS as SMALL  # noqa  # fmt: skip  # MOVED
from tests.cdtd import episodes_spec as spec_of  # noqa  # fmt: skip  # MOVED
from tests.feature_files import CLASSES  # noqa  # fmt: skip  # MOVED
from tests.feature_files import write_features as features_of  # noqa  # fmt: skip  # MOVED
