"""Short answers: ProtSi, the recommended scorer, and the choice of answers to mark."""
