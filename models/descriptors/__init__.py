"""The descriptors learner's jobs and its saved model. Nothing here imports torch."""
