"""Make a copy of a store for others: choose it, rename it, attack it, and describe it."""
