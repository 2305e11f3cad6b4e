"""Writing results, without losing a file that is in their way."""
