"""jieba's dictionary: seven times the words of a language model, with frequencies and parts of speech."""

import functools
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import numpy as np

from clsi.feedback.spelling.grams import LONGEST, Grams, Runs, keys_of_strings
from clsi.storage import container
from clsi.storage.cache import cache_folder
from clsi.storage.records import stored
from clsi.text.normalise import bounds_of

# Parts of speech by the start of jieba's tag, like ones side by side. 0 is for what the dictionary lacks.
_PARTS = ("nr", "ns nt nz", "n s t f", "r", "m q", "vn an", "v", "p c", "d ad", "a b", "z i l o", "")
PERSON, PLACE, NOUN = 1, 2, 3
VERBS, MODIFIERS, SET_PHRASE = (6, 7), (9, 10, 11), 11
_RAREST = -8.5  # the log10 probability of a character that is no word
_STRAY = 0.7  # log10 of a frequency up to which one of jieba's names may be a misspelt word
SET_WORDS = {3: 1.3, 4: 0.5}  # by length, the log10 frequency from which a word is worth completing


@stored("lexicon")
@dataclass(frozen=True)
class Lexicon:
    log_frequencies: Grams
    parts: np.ndarray  # by the same slots
    log_total: float
    names: Grams  # of three or four characters: jieba calls too many ordinary words of two a name
    gapped: Grams  # the set words with 0 for one character. Number n's `fillers` end at `filler_bounds[n]`
    filler_bounds: np.ndarray
    fillers: np.ndarray

    def frequency(self, words: np.ndarray) -> np.ndarray:
        """log10 of each row's frequency; 0 where it is no word."""
        return self.log_frequencies[words]

    def part(self, words: np.ndarray) -> np.ndarray:
        return Grams(self.log_frequencies.hashes, self.parts, self.log_frequencies.homes)[words]

    def frequencies(self, windows: np.ndarray) -> Runs:
        """The `frequency` of each run of columns."""
        return self.log_frequencies.runs(windows, LONGEST)

    def best_split(self, frequencies: Runs) -> np.ndarray:
        """The log10 probability of each window's likeliest split into words, as jieba would find it."""
        best = {0: np.zeros(1)}
        for (start, end), frequency in frequencies.items():
            word = np.where(
                frequency > 0, frequency - self.log_total, _RAREST if end - start == 1 else -np.inf
            )
            best[end] = np.maximum(best.get(end, -np.inf), best[start] + word)
        return best[max(best)]


@functools.cache
def lexicon() -> Lexicon:
    return container.cached(cache_folder() / "lexicon-3", "lexicon", _read_dictionary)


def _read_dictionary() -> Lexicon:
    path = Path(str(metadata.distribution("jieba").locate_file("jieba/dict.txt")))
    fields = path.read_text(encoding="utf-8").split()
    words, counts, tags = fields[0::3], np.array(fields[1::3], float), fields[2::3]
    lengths, keys = np.array(list(map(len, words))), keys_of_strings(words)
    short = np.flatnonzero(lengths <= LONGEST)
    entries = Grams.of(keys[short], short + 1)
    kept = entries.values[entries.values > 0] - 1
    logs, parts = np.log10(counts + 1, dtype=np.float32), np.array(list(map(_part, tags)), np.int8)
    named = np.isin(parts, (PERSON, PLACE))
    names = kept[(named & (lengths > 2) & (logs > _STRAY))[kept]]
    set_words = {
        n: keys[kept[(~named & (lengths == n) & (logs > least))[kept]]] for n, least in SET_WORDS.items()
    }
    return Lexicon(
        Grams(entries.hashes, np.pad(logs, (1, 0))[entries.values], entries.homes),
        np.pad(parts, (1, 0))[entries.values],
        float(np.log10(counts.sum())),
        Grams.of(keys[names], np.ones(len(names), bool)),
        *_gapped(set_words),
    )


def _gapped(words: dict[int, np.ndarray]) -> tuple[Grams, np.ndarray, np.ndarray]:
    gaps = [(keys, np.uint64(16 * gap)) for length, keys in words.items() for gap in range(length)]
    fillers = np.concatenate([keys >> shift & np.uint64(0xFFFF) for keys, shift in gaps])
    others = np.concatenate([keys & ~(np.uint64(0xFFFF) << shift) for keys, shift in gaps])
    distinct, counts = np.unique(others, return_counts=True)
    numbers = np.arange(1, len(distinct) + 1, dtype=np.int32)
    return Grams.of(distinct, numbers), bounds_of(counts), fillers[np.argsort(others)].astype(np.uint32)


@functools.cache
def _part(tag: str) -> int:
    starts = [(start, part) for part, names in enumerate(_PARTS, 1) for start in names.split(" ")]
    return max((len(start), part) for start, part in starts if tag.startswith(start))[1]
