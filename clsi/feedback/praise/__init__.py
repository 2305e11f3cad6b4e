"""What is well written in an essay."""
