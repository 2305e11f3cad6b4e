"""Signs of tampering. The flags read these measures, and the SVM never does."""

import functools
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import ClassVar

import numpy as np

from clsi.essays.features.decoded import Decoded, Profile, Quoted
from clsi.storage.records import stored
from clsi.text.normalise import count_within


@functools.cache
def known_idioms() -> np.ndarray:
    """The four-character idioms of jieba's dictionary, as ascending keys."""
    fields = (
        Path(str(metadata.distribution("jieba").locate_file("jieba/dict.txt"))).read_text("utf-8").split()
    )
    idioms = "".join(
        word for word, tag in zip(fields[::3], fields[2::3], strict=True) if tag == "i" and len(word) == 4
    )
    return np.unique(_fours(np.frombuffer(idioms.encode("utf-32-le"), np.uint32))[::4])


def _fours(chars: np.ndarray) -> np.ndarray:
    """A key for the four characters that start at each place."""
    padded = np.append(chars, [0, 0, 0]).astype(np.uint16)
    return (
        np.lib.stride_tricks.sliding_window_view(padded, 4).copy().view("<u8").ravel()
        if len(chars)
        else padded[:0]
    )


@stored("signs")
@dataclass(frozen=True)
class Signs:
    name: ClassVar[str] = "signs"
    quoted: ClassVar[tuple[Quoted, ...]] = ()

    idioms: np.ndarray = field(default_factory=known_idioms)
    pauses: str = "，。！？；：…、—"
    plain_pauses: str = "，。"
    surprising: float = 2.5  # -log10; any other pause that is this unlikely stands oddly
    function_word: float = -2.8  # log10; a word more probable than this ties no sentences together

    def measure(self, essays: Decoded) -> Profile:
        text, starts = essays.text, essays.paths.steps["start"]
        pause, plain = (
            np.isin(text.chars[starts], list(map(ord, marks))) for marks in (self.pauses, self.plain_pauses)
        )
        odd = pause & ~plain & (essays.tokens.values > self.surprising)
        return {
            "idioms": count_within(self.idiom_starts(text.chars), text.text_bounds).astype(float),
            "wrong_characters": count_within(
                essays.paths.corrected != essays.written, text.text_bounds
            ).astype(float),
            "pauses": essays.tokens.sums(pause),
            "odd_pauses": essays.tokens.sums(odd),
            **self._ties(essays),
        }

    def idiom_starts(self, chars: np.ndarray) -> np.ndarray:
        keys = _fours(chars)
        return self.idioms.take(np.searchsorted(self.idioms, keys), mode="clip") == keys

    def _ties(self, essays: Decoded) -> Profile:
        """How often a content word returns in the very next sentence, and how often it would by chance."""
        text, tokens = essays.text, essays.tokens
        content = essays.han & (essays.unigrams[tokens.ids] < self.function_word)
        sentences = np.searchsorted(text.sentence_bounds, essays.paths.steps["start"][content], "right") - 1
        firsts = np.searchsorted(text.sentence_bounds, text.text_bounds)
        words, sentences = np.divmod(
            np.unique(tokens.ids[content].astype(np.int64) << 32 | sentences), 1 << 32
        )
        owners = np.searchsorted(firsts, sentences, "right") - 1
        returns = (np.diff(words, prepend=-1) == 0) & (np.diff(owners, prepend=-1) == 0)
        earlier = np.arange(len(words)) - np.maximum.accumulate(np.where(returns, 0, np.arange(len(words))))
        count = len(firsts) - 1
        return {
            "ties": np.bincount(owners, returns & (np.diff(sentences, prepend=-2) == 1), count).astype(float),
            # Two of n sentences in random order are neighbours with the chance 2 / n.
            "chance_ties": 2 * np.bincount(owners, earlier, count) / np.maximum(np.diff(firsts), 2),
        }
