"""Run a saved model on clips. Nothing here imports torch."""
