"""CDTD: causal domain-invariant temporal dynamics, on frozen per-step features."""
