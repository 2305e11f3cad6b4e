"""Whether an essay is about its prompt, and whether every passage belongs to the essay."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from clsi.compiled import kernel
from clsi.essays.analysis import Analysis
from clsi.essays.features.sparse import Rows, frozen, tally
from clsi.essays.flags.flag import Flag
from clsi.essays.flags.length import OddLength
from clsi.messages import Message
from clsi.scales.results import Note, flag
from clsi.storage.records import stored

_FEWEST_ESSAYS = 15  # on one prompt, to learn its key words
_KEY_WORDS = 40
_SHARED_TOPIC = 2.0  # the weight of the first key word: say, in 60% of essays, at 30 times its usual rate
_NAMED_TOPIC = 0.5  # less is asked where the table says that the essays share a prompt
_OFF_TOPIC = 0.25  # of the median essay's coverage
_UNRELATED_SPREADS = 3.0
_PARTS = ("parts.beginning", "parts.middle", "parts.end")


@stored("key-words")
@dataclass
class KeyWords:
    """The words that mark one prompt's essays, and the least share of their weight that an essay has."""

    words: np.ndarray
    weights: np.ndarray
    least: float

    @classmethod
    def fit(cls, distinct: Rows, elsewhere: np.ndarray, named: bool) -> "KeyWords | None":
        """None where the essays share no topic. `elsewhere` is each word's chance of being in any text."""
        count = len(distinct.bounds) - 1
        shares = (np.bincount(distinct.ids, minlength=len(elsewhere)) - 1).clip(0) / count
        weights = shares * np.log(np.maximum(shares / elsewhere, 1))
        words = np.sort(np.argsort(-weights, kind="stable")[:_KEY_WORDS])
        if weights.max() < (_NAMED_TOPIC if named else _SHARED_TOPIC):
            return None
        keys = cls(words, weights[words] ** 2 / (weights[words] ** 2).sum(), 0.0)
        coverage = keys.coverage(distinct)
        keys.least = float(min(_OFF_TOPIC * np.median(coverage), 0.7 * np.percentile(coverage, 3)))
        return keys

    def coverage(self, distinct: Rows) -> np.ndarray:
        places = np.searchsorted(self.words, distinct.ids).clip(max=len(self.words) - 1)
        return distinct.sums(np.where(self.words[places] == distinct.ids, self.weights[places], 0))


@stored("relevance")
@dataclass
class Relevance(Flag):
    key_words: dict[str, KeyWords | None]  # by prompt
    words: np.ndarray  # those of the training essays
    essay_counts: np.ndarray  # how many essays have each
    least_belonging: float
    shortest: float  # a shorter essay has too few words to be called off topic
    function_word: float = 10**-2.8  # a word more probable than this says nothing of the topic
    windows: int = 17
    window_share: float = 0.2
    fewest_words: int = 40
    from_rest: float = 0.25  # mixture weights; the LM has the remainder
    from_training: float = 0.5
    strongest: float = 2.0  # the most that one word can vouch for its passage, as a natural log
    contrast: float = 0.5  # how far a passage is judged against the best of its own essay

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> Self:
        words, prompts = essays.words, essays.prompts
        distinct, chances = tally(words, len(unigrams)), 10.0**unigrams
        elsewhere = -np.expm1(-chances * np.diff(words.bounds).mean()) + 1e-3
        everywhere = np.bincount(distinct.ids, minlength=len(unigrams))
        key_words = {}
        for prompt, count in zip(*np.unique(prompts, return_counts=True), strict=True):
            if count >= _FEWEST_ESSAYS:
                own = distinct.take(np.flatnonzero(prompts == prompt))
                others = (everywhere - np.bincount(own.ids, minlength=len(unigrams))) / max(
                    len(prompts) - count, 1
                )
                key_words[prompt] = KeyWords.fit(own, np.maximum(elsewhere, others), named=bool(prompt))
        relevance = cls(
            key_words,
            *np.unique(distinct.ids, return_counts=True),
            0.0,
            OddLength.fit(essays, unigrams).shortest,
        )
        belonging = relevance.weakest_passages(words, unigrams, seen=True)[0]
        belonging = belonging[np.isfinite(belonging)]
        relevance.least_belonging = -np.inf
        if len(belonging) >= _FEWEST_ESSAYS:
            low, middle = np.percentile(belonging, [16, 50])
            relevance.least_belonging = float(middle - _UNRELATED_SPREADS * (middle - low))
        return relevance

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        astray = self.off_topic(essays.words, essays.prompts, len(unigrams)) & (
            essays.lengths >= self.shortest
        )
        belonging, places = self.weakest_passages(essays.words, unigrams)
        unrelated = {
            row: flag("unrelated_passage", part=Message(_PARTS[int(places[row] * len(_PARTS))]))
            for row in np.flatnonzero(belonging < self.least_belonging).tolist()
        }
        return unrelated | {row: flag("off_topic") for row in np.flatnonzero(astray).tolist()}

    def spans(self, essays: Analysis, unigrams: np.ndarray, row: int) -> list[tuple[int, int]]:
        essay = essays.take(np.array([row]))
        if self.notes(essay, unigrams)[0].code == "off_topic":
            return []
        (place,) = self.weakest_passages(essay.words, unigrams)[1]
        offsets = essay.words.values[10.0 ** unigrams[essay.words.ids] < self.function_word]
        ends = (np.array([-0.5, 0.5]) * self.window_share + place) * len(offsets)
        start, end = np.append(offsets, len(essay.texts[0])).take(ends.round().astype(int), mode="clip")
        return [(int(start), int(end))]

    def shares(self, width: int) -> np.ndarray:
        """About the share of the training essays that have each word, as nearly all have the commonest."""
        shares = np.zeros(width)
        shares[self.words] = self.essay_counts / self.essay_counts.max(initial=1)
        return shares

    def off_topic(self, words: Rows, prompts: np.ndarray, width: int) -> np.ndarray:
        """An essay with no prompt is off topic if it fits none; one with an unseen prompt never is."""
        distinct = tally(words, width)
        astray = np.zeros(len(prompts), bool)
        for prompt in set(prompts):
            rows = np.flatnonzero(prompts == prompt)
            if prompt in self.key_words or not prompt or list(self.key_words) == [""]:
                choices = (
                    [self.key_words[prompt]] if prompt in self.key_words else list(self.key_words.values())
                )
                own = distinct.take(rows)
                misses = [keys.coverage(own) < keys.least for keys in choices if keys]
                astray[rows] = np.all(misses, axis=0) if misses and all(choices) else False
        return astray

    def weakest_passages(
        self, words: Rows, unigrams: np.ndarray, seen: bool = False
    ) -> tuple[np.ndarray, ...]:
        """How well each essay's least related passage belongs, and where its middle is, from 0 to 1.

        A word belongs as far as the rest of its essay and the training essays make it likelier than the
        LM does. `seen` says that these essays are the training essays, and must not vouch for themselves.
        """
        chances = 10.0 ** unigrams.astype(float)
        content = words.where(chances[words.ids] < self.function_word)
        training = np.zeros(len(unigrams))
        training[self.words] = (self.essay_counts - seen) / max(self.essay_counts.sum(), 1)
        expected = self.from_training * training + (1 - self.from_rest - self.from_training) * chances
        belonging, places = np.full((2, len(words.bounds) - 1), np.inf)
        counts = np.zeros(len(unigrams), np.int32)
        passages = _Passages(*(getattr(self, name) for name in _Passages._fields))
        _weigh_passages(
            passages, content.bounds, content.ids, frozen(chances, float), expected, counts, belonging, places
        )
        return belonging, places


class _Passages(NamedTuple):
    """The fields of `Relevance` that the kernel reads."""

    windows: int
    window_share: float
    fewest_words: int
    from_rest: float
    strongest: float
    contrast: float


@kernel
def _weigh_passages(
    passages: _Passages,
    bounds: np.ndarray,
    ids: np.ndarray,
    chances: np.ndarray,
    expected: np.ndarray,
    counts: np.ndarray,
    belonging: np.ndarray,
    places: np.ndarray,
) -> None:
    for essay in range(len(bounds) - 1):
        words = ids[bounds[essay] : bounds[essay + 1]]
        if len(words) < passages.fewest_words:
            continue
        size = int(passages.window_share * len(words))
        for word in words:
            counts[word] += 1
        best = -np.inf
        for window in range(passages.windows):
            start = window * (len(words) - size) // (passages.windows - 1)
            passage, evidence = words[start : start + size], 0.0
            for word in passage:
                counts[word] -= 1
            for word in passage:
                likelihood = expected[word] + passages.from_rest * counts[word] / (len(words) - size)
                evidence += min(np.log(likelihood / chances[word]), passages.strongest) / size
            for word in passage:
                counts[word] += 1
            best = max(best, evidence)
            if evidence < belonging[essay]:
                belonging[essay], places[essay] = evidence, (start + size / 2) / len(words)
        belonging[essay] -= passages.contrast * best
        for word in words:
            counts[word] = 0
