from motion.audit.correction import WeightedPValue as Evidence  # noqa  # fmt: skip  # MOVED
from motion.audit.correction import correct_p_values as corrected  # noqa  # fmt: skip  # MOVED
from motion.audit.correction import is_underpowered as is_coarse  # noqa  # fmt: skip  # MOVED
from motion.audit.correction import p_from_interval  # noqa  # fmt: skip  # MOVED
from motion.audit.correction import permutations_needed as permutations_for  # noqa  # fmt: skip  # MOVED
