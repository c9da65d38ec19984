from tests.image_models import RESNET  # noqa  # fmt: skip  # MOVED
from tests.image_models import write_clip  # noqa  # fmt: skip  # MOVED
