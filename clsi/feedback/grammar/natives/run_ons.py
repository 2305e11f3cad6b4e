"""Sentences that run on with commas where full stops belong (一逗到底)."""

import re
from collections.abc import Iterator

from clsi.text.normalise import Normalised

FEWEST_COMMAS, SHORTEST, FEWEST_TURNS = 10, 90, 2
# A turn is a comma before a new subject or a later time, unless it only ends an adverbial (到家后，我…).
# Long lists and parallel clauses have few.
_TURN = re.compile(
    "(?<![时后中里候年天上来着])，(?=(?:然后|突然|可是|但是|所以|最后|结果)?(?:[我他她]|妈妈|爸爸|老师|奶奶|爷爷)"
    "|于是|后来|这时|接着|从此|有一[天次]|第二天)"
)


def run_ons(text: Normalised) -> Iterator[tuple[int, int]]:
    """For each, the place of the turn nearest to its middle, and how many commas it has."""
    for start, sentence in zip(text.sentence_bounds.tolist(), text.sentences(), strict=False):
        commas = sentence.count("，")
        if commas >= FEWEST_COMMAS and len(sentence) >= SHORTEST:
            turns = [(abs(2 * m.start() - len(sentence)), m.start()) for m in _TURN.finditer(sentence)]
            if len(turns) >= FEWEST_TURNS:
                yield start + min(turns)[1], commas
