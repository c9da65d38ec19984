from models.core.user_code import find_source_root as home_of  # noqa  # fmt: skip  # MOVED
