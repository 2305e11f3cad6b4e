"""jieba's dictionary: seven times the words of a language model, with frequencies and parts of speech."""

import functools
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import numpy as np

from clsi.feedback.spelling.grams import LONGEST, Grams, keys_of_strings
from clsi.storage import container
from clsi.storage.cache import cache_folder
from clsi.storage.records import stored

# Parts of speech by the start of jieba's tag, like ones side by side. 0 is for what the dictionary lacks.
_PARTS = ("nr", "ns nt nz", "n s t f", "r", "m q", "vn an", "v", "p c", "d ad", "a b", "z i l o", "")
PERSON, PLACE = 1, 2
VERBS, MODIFIERS, SET_PHRASE = (6, 7), (9, 10, 11), 11
_RAREST = -8.5  # the log10 probability of a character that is no word


@stored("lexicon")
@dataclass(frozen=True)
class Lexicon:
    keys: np.ndarray
    log_frequencies: np.ndarray
    parts: np.ndarray
    log_total: float

    def frequency(self, words: np.ndarray) -> np.ndarray:
        """log10 of each row's frequency; 0 where it is no word."""
        return Grams(self.keys, self.log_frequencies)[words]

    def part(self, words: np.ndarray) -> np.ndarray:
        return Grams(self.keys, self.parts)[words]

    def frequencies(self, windows: np.ndarray) -> dict[tuple[int, int], np.ndarray]:
        """The `frequency` of each run of columns, by its start and end."""
        ends = range(1, windows.shape[1] + 1)
        runs = [(start, end) for end in ends for start in range(max(end - LONGEST, 0), end)]
        return {(start, end): self.frequency(windows[:, start:end]) for start, end in runs}

    def best_split(self, frequencies: dict[tuple[int, int], np.ndarray]) -> np.ndarray:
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
    return container.cached(cache_folder() / "lexicon-2", "lexicon", _read_dictionary)


def _read_dictionary() -> Lexicon:
    path = Path(str(metadata.distribution("jieba").locate_file("jieba/dict.txt")))
    fields = path.read_text(encoding="utf-8").split()
    words, counts, tags = fields[0::3], np.array(fields[1::3], float), fields[2::3]
    short = np.flatnonzero([len(word) <= LONGEST for word in words])
    keys, firsts = np.unique(keys_of_strings(words)[short], return_index=True)
    kept, parts = short[firsts], np.array(list(map(_part, tags)), np.int8)
    return Lexicon(
        keys, np.log10(counts[kept] + 1, dtype=np.float32), parts[kept], float(np.log10(counts.sum()))
    )


@functools.cache
def _part(tag: str) -> int:
    starts = [(start, part) for part, names in enumerate(_PARTS, 1) for start in names.split(" ")]
    return max((len(start), part) for start, part in starts if tag.startswith(start))[1]
