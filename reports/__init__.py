"""Metrics and tables, computed from saved scores and annotations alone."""
