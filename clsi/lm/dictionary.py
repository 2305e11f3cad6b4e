"""jieba's dictionary search, compiled: the words that `jieba.cut(sentence, HMM=False)` gives."""

import math
import string
import sys
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import numpy as np

from clsi.compiled import kernel
from clsi.lm.ngrams import SPECIALS, UNKNOWN
from clsi.lm.trie import Trie
from clsi.text.characters import code_points
from clsi.text.normalise import bounds_of

# jieba looks for words in runs of these characters, and joins the letters and digits that are left over.
_SEARCHED, _JOINED = 1, 2
_KINDS = np.zeros(sys.maxunicode + 1, np.uint8)
_KINDS[0x4E00 : 0x9FD5 + 1] = _KINDS[code_points("+#&._%-")] = _SEARCHED
_KINDS[code_points(string.ascii_letters + string.digits)] = _JOINED


@dataclass(frozen=True)
class Dictionary:
    words: list[str]  # as many blanks as there are `SPECIALS` come first
    weights: np.ndarray  # ln probability; a character that is no word counts as seen once
    trie: Trie

    @classmethod
    def read(cls) -> "Dictionary":
        path = Path(str(metadata.distribution("jieba").locate_file("jieba/dict.txt")))
        fields = path.read_text(encoding="utf-8").split()
        words, counts = [""] * len(SPECIALS) + fields[0::3], list(map(int, fields[1::3]))
        logs = np.array([0.0] * len(SPECIALS) + list(map(math.log, counts)))
        trie = Trie.of(code_points("".join(words)), bounds_of(list(map(len, words))))
        return cls(words, logs - math.log(sum(counts)), trie)

    def cut(self, chars: np.ndarray, sentence_bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The bounds of the words of a text with no white space, and each one's id or `UNKNOWN`."""
        kinds = _KINDS.take(chars)
        breaks = np.ones(len(chars) + 1, bool)
        breaks[1:-1] = (kinds[1:] == 0) | (kinds[:-1] == 0)
        breaks[sentence_bounds] = True
        runs = np.flatnonzero(breaks)
        ends, words = np.zeros((2, len(chars)), np.int32)
        opens = np.zeros(len(chars) + 1, bool)
        _route(*self.trie.lattice(chars, runs), self.weights, runs, np.empty(len(opens)), ends, words, opens)
        loose = opens[:-1] & opens[1:] & (kinds == _JOINED)
        joined = np.flatnonzero(loose[:-1] & loose[1:] & ~breaks[1:-1])
        opens[joined + 1], words[joined] = False, UNKNOWN
        bounds = np.flatnonzero(opens)
        return bounds, words[bounds[:-1]]


@kernel
def _route(
    found: np.ndarray,
    found_words: np.ndarray,
    found_starts: np.ndarray,
    weights: np.ndarray,
    runs: np.ndarray,
    scores: np.ndarray,
    ends: np.ndarray,
    words: np.ndarray,
    opens: np.ndarray,
) -> None:
    """The likeliest words of each run, found from its end. As in jieba, a tie goes to the longer word."""
    for run in range(len(runs) - 1):
        place, limit = runs[run], runs[run + 1]
        scores[limit] = 0.0
        for end in range(limit, place, -1):
            for entry in range(found[end - 1], found[end]):
                word, start = found_words[entry], found_starts[entry]
                score = weights[word] + scores[end]
                if ends[start] == 0 or (word != UNKNOWN and score > scores[start]):
                    scores[start], ends[start], words[start] = score, end, word
        while place < limit:
            opens[place], place = True, ends[place]
        opens[limit] = True
