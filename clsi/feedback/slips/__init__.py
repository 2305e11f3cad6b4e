"""Native pupils' slips: wrong, dropped and stray characters, and the wrong mark between clauses.

1. `infill` reads the text, and says what it expects at each character and in each gap.
2. Three families of changes are proposed where it expects something else: like `characters` (with the
   usual candidates of `spelling`), other `words`, and `marks`. Each change gets columns of evidence:
   see `cases`. Among them are how like the two characters look, and what else the essay says (`echoes`).
3. The `judge`, boosted trees for each family, gives the chance that a teacher would make the change. It
   learned from pupils' essays with model-labelled errors, from essays with slips put in, and from
   edited text. Its odds rise in an essay with many wrong characters, and fall in one with few.
4. Where a place is likely to be amiss and no fix is likely to be right, the `finder` marks only the
   place.

With the encoder, the suspect places are also hidden from it and guessed (`masking`), in a second pass.
A second judge weighs those guesses beside the first one's odds.
"""
