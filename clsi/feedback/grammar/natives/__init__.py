"""Rules for the faulty sentences (病句) that schools teach, for fixed uses of marks, and for textbook errors.

To add one, write it in a file of `rules/`, with `examples` that have 【】 around the place to mark, and
`counterexamples`; the tests try both. `patterns` explains the notation. Then run
training/natives/count.py. A rule's confidence is (right + 1.5) / (matches + 2) over what that counts,
so one that never matched has 0.75.
"""
