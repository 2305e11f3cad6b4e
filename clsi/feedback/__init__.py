"""What is wrong in an essay, and how to mend it."""

MIN_CONFIDENCE = 0.45  # chosen on held-out training sentences: see docs/measurements.md
WRITERS = ("native", "learner")  # the default first
DOUBTFUL = 0.2  # the least confidence at which a finding is worth a teacher's glance
