from motion.store.reading.recipes import find_recipe as find_recipe  # noqa  # fmt: skip  # MOVED
from motion.store.reading.recipes import held_recipes as held_recipes  # noqa  # fmt: skip  # MOVED
from motion.store.reading.recipes import recorded_footage as recorded_footage  # noqa  # fmt: skip  # MOVED
