"""Sentences that run on with commas where full stops belong (一逗到底)."""

import re
from collections.abc import Iterator

import numpy as np

from clsi.text.characters import as_text
from clsi.text.normalise import Normalised

FEWEST_COMMAS, SHORTEST, FEWEST_TURNS = 10, 90, 2
# A turn is a comma before a new subject or a later time, unless it only ends an adverbial (到家后，我…).
# Long lists and parallel clauses have few.
_TURN = re.compile(
    "(?<![时后中里候年天上来着])，(?=(?:然后|突然|可是|但是|所以|最后|结果)?(?:[我他她]|妈妈|爸爸|老师|奶奶|爷爷)"
    "|于是|后来|这时|接着|从此|有一[天次]|第二天)"
)
# A full stop cannot follow a clause that leads up to the next, nor stand before one that completes it.
_LEADS_UP = re.compile(
    "因为|由于|对于|那么|如果|虽然|只要|即使|无论|不管|当|[直等]到|遇到|看到|听到|回望|想起"
)
_COMPLETES = re.compile("，(?:所以|.{1,2}[才就便会却])")


def run_ons(text: Normalised) -> Iterator[tuple[int, int]]:
    """For each, the turn near its middle that can best take a full stop, and how many commas it has."""
    bounds = text.sentence_bounds
    for index in np.flatnonzero(np.diff(bounds) >= SHORTEST):
        start, sentence = int(bounds[index]), as_text(text.chars[bounds[index] : bounds[index + 1]])
        commas = sentence.count("，")
        if commas >= FEWEST_COMMAS:
            turns = [match.start() for match in _TURN.finditer(sentence)]
            if len(turns) >= FEWEST_TURNS:
                best = min(turns, key=lambda turn: (_binds(sentence, turn), abs(2 * turn - len(sentence))))
                yield start + best, commas


def _binds(sentence: str, comma: int) -> bool:
    clause = sentence.rfind("，", 0, comma) + 1
    return bool(_LEADS_UP.search(sentence, clause, comma) or _COMPLETES.match(sentence, comma))
