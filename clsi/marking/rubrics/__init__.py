"""A teacher's rubric: traits, bands and deductions."""
