"""What is wrong in an essay, and how to mend it."""

MIN_CONFIDENCE = 0.45  # chosen on held-out training sentences: see docs/check.md
WRITERS = ("native", "learner")  # the default first
