"""Agreement, fairness and comparisons between methods, as numbers."""
