"""Agreement, fairness and comparisons between methods."""
