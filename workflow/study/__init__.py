"""Lay out a study of a lab's own footage, as a table."""
