"""The comment (评语) that a teacher signs: what is good, what to mend, and a next step.

What is good rests on the praise (`merits`), or else on a few words that show a way of writing (`craft`,
and for learners `patterns`). What to mend rests on the surest edits (`mending`), or else on what can be
counted (`habits`). The step comes from `next_steps` or `revision`. A part for which nothing is found is
left out.

A comment speaks only of wording. It never says that an essay is free of errors, and gives no count of
them.
"""
