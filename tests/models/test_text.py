from tests.tiny_clip import TINY_CLIP  # noqa  # fmt: skip  # MOVED
