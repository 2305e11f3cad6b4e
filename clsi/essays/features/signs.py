"""Signs of tampering. The flags read these measures, and the SVM never does."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from clsi.compiled import kernel
from clsi.essays.features.decoded import Decoded, Profile, Quoted
from clsi.essays.features.phrases import Phrases
from clsi.storage.records import stored
from clsi.text.normalise import count_within


@stored("signs")
@dataclass(frozen=True)
class Signs:
    name: ClassVar[str] = "signs"
    quoted: ClassVar[tuple[Quoted, ...]] = ()

    idioms: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))  # only format 2 has any
    pauses: str = "，。！？；：…、—"
    plain_pauses: str = "，。"
    surprising: float = 2.5  # -log10; any other pause that is this unlikely stands oddly
    function_word: float = -2.8  # log10; a word more probable than this ties no sentences together
    habit: float = 0.25  # of the pauses: up to this, the one mark that most often stands oddly is let pass

    def measure(self, essays: Decoded) -> Profile:
        text, starts = essays.text, essays.paths.steps["start"]
        pause, plain = (
            np.isin(text.chars[starts], list(map(ord, marks))) for marks in (self.pauses, self.plain_pauses)
        )
        odd = pause & ~plain & (essays.tokens.values > self.surprising)
        marks, owners = text.chars[starts[odd]], np.searchsorted(text.text_bounds, starts[odd], "right") - 1
        counts = [
            np.bincount(owners[marks == ord(mark)], minlength=len(essays.lengths)) for mark in self.pauses
        ]
        pauses = essays.tokens.sums(pause)
        return {
            "wrong_characters": count_within(
                essays.paths.corrected != essays.written, text.text_bounds
            ).astype(float),
            "pauses": pauses,
            "odd_pauses": sum(counts) - np.minimum(np.max(counts, 0), self.habit * pauses),
            **(self._of_format_2(essays) if len(self.idioms) else {}),
        }

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.idioms)

    def _of_format_2(self, essays: Decoded) -> Profile:
        """Idioms; and how often a content word returns in the next sentence, and would by chance."""
        tokens, sentences = essays.tokens, essays.paths.sentence_bounds
        content = essays.han & (essays.unigrams[tokens.ids] < self.function_word)
        firsts = np.searchsorted(essays.text.sentence_bounds, essays.text.text_bounds)
        ties, pairs = np.zeros((2, len(firsts) - 1))
        seen = np.zeros((len(essays.unigrams), 2), np.int32)
        _count_ties(tokens.ids, content, sentences, firsts, seen, ties, pairs)
        idioms = np.diff(np.searchsorted(self.phrases.starts(essays.text.chars), essays.text.text_bounds))
        # Two of n sentences in random order are neighbours with the chance 2 / n.
        return {
            "idioms": idioms * 1.0,
            "ties": ties,
            "chance_ties": 2 * pairs / np.maximum(np.diff(firsts), 2),
        }


@kernel
def _count_ties(
    words: np.ndarray,
    content: np.ndarray,
    sentences: np.ndarray,
    firsts: np.ndarray,
    seen: np.ndarray,
    ties: np.ndarray,
    pairs: np.ndarray,
) -> None:
    """`seen` has, for each word, the sentence after its last one, and how many of this essay's have it."""
    for essay in range(len(firsts) - 1):
        for sentence in range(firsts[essay], firsts[essay + 1]):
            for token in range(sentences[sentence], sentences[sentence + 1]):
                word = words[token]
                if content[token] and seen[word, 0] <= sentence:
                    earlier = seen[word, 1] if seen[word, 0] > firsts[essay] else 0
                    ties[essay] += earlier > 0 and seen[word, 0] == sentence
                    pairs[essay] += earlier
                    seen[word, 0], seen[word, 1] = sentence + 1, earlier + 1
