"""Run a saved model on clips, recordings and cameras. Nothing here imports torch."""
