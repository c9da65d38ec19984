from models.training.labels import LabelledAugmenter as Labelled  # noqa  # fmt: skip  # MOVED
from models.training.runs import initial_network  # noqa  # fmt: skip  # MOVED
from models.training.runs import run_training  # noqa  # fmt: skip  # MOVED
from models.training.runs import save_run  # noqa  # fmt: skip  # MOVED
