"""Wrong characters and awkward passages."""
