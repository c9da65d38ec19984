from motion.datasets.formats import all_formats  # DROP

LAYOUTS = {name for name, found in all_formats().items() if found.is_published}  # DROP
