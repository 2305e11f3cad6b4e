"""Signs of tampering. The flags read these measures, and the SVM never does."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from clsi.compiled import kernel
from clsi.essays.features.decoded import Decoded, Profile, Quoted
from clsi.essays.features.phrases import Phrases, dictionary_phrases
from clsi.storage.records import stored
from clsi.text.normalise import count_within


@stored("signs")
@dataclass(frozen=True)
class Signs:
    name: ClassVar[str] = "signs"
    quoted: ClassVar[tuple[Quoted, ...]] = ()

    idioms: np.ndarray = field(default_factory=lambda: dictionary_phrases("i"))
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
            "idioms": np.diff(np.searchsorted(self.phrases.starts(text.chars), text.text_bounds)) * 1.0,
            "wrong_characters": count_within(
                essays.paths.corrected != essays.written, text.text_bounds
            ).astype(float),
            "pauses": essays.tokens.sums(pause),
            "odd_pauses": essays.tokens.sums(odd),
            **self._ties(essays),
        }

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.idioms)

    def _ties(self, essays: Decoded) -> Profile:
        """How often a content word returns in the very next sentence, and how often it would by chance."""
        tokens, sentences = essays.tokens, essays.paths.sentence_bounds
        content = essays.han & (essays.unigrams[tokens.ids] < self.function_word)
        firsts = np.searchsorted(essays.text.sentence_bounds, essays.text.text_bounds)
        ties, pairs = np.zeros((2, len(firsts) - 1))
        seen = np.zeros((len(essays.unigrams), 2), np.int32)
        _count_ties(tokens.ids, content, sentences, firsts, seen, ties, pairs)
        # Two of n sentences in random order are neighbours with the chance 2 / n.
        return {"ties": ties, "chance_ties": 2 * pairs / np.maximum(np.diff(firsts), 2)}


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
