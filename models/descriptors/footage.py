from models.features.reading import read_stream as read  # noqa  # fmt: skip  # MOVED
