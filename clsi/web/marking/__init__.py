"""`clsi mark`: the pages on which a teacher marks a class, and the machine's work behind them."""
