"""Learners' errors: missing, redundant, wrong and misordered words.

1. The `tagger` says what may be wrong at each character. It learned first from the corpora with errors
   put in, and then from the tagged TOCFL essays.
2. Each likely tag gives a few `proposals`, and the language model decodes the words around each
   (`evidence`).
3. The `ranker` gives two chances: that a teacher marks the place, and that she makes this very fix.
   Where the second is low, only the place is marked. A reason is given only where the words bear it out
   (`reasons`).

With the encoder, two more taggers read its states too, and their chances are averaged. They have read
little edited text, so their odds are lowered in a text where the first finds few errors. `keyboard` is
a finder of its own, and learns nothing.
"""
