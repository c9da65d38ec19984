from models.training.batches import Batch  # noqa  # fmt: skip  # MOVED
from models.training.batches import Batches  # noqa  # fmt: skip  # MOVED
from models.training.batches import EVALUATION_BATCH_SIZE as TEST_BATCH  # noqa  # fmt: skip  # MOVED
from models.training.batches import evaluation_batches as in_order  # noqa  # fmt: skip  # MOVED
from models.training.clips import StoredClips as Clips  # noqa  # fmt: skip  # MOVED
from models.training.clips import InMemoryClips as Held  # noqa  # fmt: skip  # MOVED
from models.training.clips import Loadable  # noqa  # fmt: skip  # MOVED
from models.networks.inputs import Inputs  # noqa  # fmt: skip  # MOVED
from models.core.device import to_device as on_device  # noqa  # fmt: skip  # MOVED
