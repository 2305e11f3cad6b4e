"""One record of a pupil's marked essay, and the one pipeline that fills it."""
