"""Make a saved model that runs outside the workflow."""
