"""The one training loop, its batches, and the jobs that train and evaluate networks."""
