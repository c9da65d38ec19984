from motion.predict.saved.descriptors import DescriptorsModel  # noqa  # fmt: skip  # MOVED
