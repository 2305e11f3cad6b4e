"""Praise: similes, parallelism, idioms and quotations, at most four passages an essay.

Nothing is praised in a sentence that has an error or a doubtful finding, whatever the least confidence
that is shown. Nor is a sentence praised that classmates share. `candidates` gathers the passages, and
`choice` picks.
"""
