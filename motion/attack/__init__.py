"""Name a column from features of clips, and test that against luck. Audits and exports share it."""
