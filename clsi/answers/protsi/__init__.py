"""ProtSi, the few-shot scorer of short answers."""
