"""Wrong characters and awkward passages."""

MIN_CONFIDENCE = 0.45  # chosen on held-out training sentences: see docs/check.md
