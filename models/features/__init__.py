"""Frozen per-step features, and what is learnt on them."""
