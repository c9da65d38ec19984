from motion.predict.saved.settings import GRAPH  # noqa  # fmt: skip  # MOVED
from motion.predict.saved.settings import MODEL_CONFIG  # noqa  # fmt: skip  # MOVED
from motion.predict.saved.settings import UNRECORDED  # noqa  # fmt: skip  # MOVED
from motion.predict.saved.settings import WEIGHTS  # noqa  # fmt: skip  # MOVED
from motion.predict.saved.settings import ModelConfig  # noqa  # fmt: skip  # MOVED
from motion.predict.saved.descriptors import DescriptorsConfig  # noqa  # fmt: skip  # MOVED
