"""Readers of datasets and annotations. Each yields the one clip table of `motion.core.clips`."""
