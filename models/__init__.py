"""Networks, text banks, the training loop, and the tasks that run on it."""
