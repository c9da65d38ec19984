"""The descriptors learner's jobs. Nothing here imports torch."""
