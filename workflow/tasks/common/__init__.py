"""What several tasks share: splits, folds, groups, shots, attributes and audits."""
