"""Putting errors into edited text, of the kinds and at the rates that the tagged essays show."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate

from tagged import Error, Essay, Sentence, segmented

from clsi.feedback.grammar.learners.vocabulary import TaggerVocabulary, is_spelling
from clsi.wfst.transducer import Wfst

_DOUBT = 6  # sightings without an error that each context is credited with
_MOST = 0.3  # the highest rate of error in any context
_WIDEST = 5  # words that one error may span
# Errors that any word may suffer, by their rates.
_ANYWHERE = {"kindred": 0.014, "clipped": 0.006, "swapped": 0.004, "dropped": 0.003, "added": 0.005}

Context = tuple[str, ...]
# How many words are rewritten; then where the error lies in them, what is written there, and its type.
Habit = tuple[int, int, int, str, str]


class Spoiler:
    """A habit is tied to the words that it befell, or to their parts of speech."""

    def __init__(self, wfst: Wfst, vocabulary: TaggerVocabulary, essays: list[Essay], seed: int = 0) -> None:
        self.wfst, self.vocabulary, self.chance = wfst, vocabulary, random.Random(seed)
        self.habits: dict[Context, list[Habit]] = defaultdict(list)
        mended = [sentence.corrected() for essay in essays for sentence in essay]
        mended = [sentence for sentence in mended if sentence.text]
        sightings: Counter[Context] = Counter()
        for sentence, words in zip(mended, segmented(wfst, [s.text for s in mended]), strict=True):
            parts = self._parts(words)
            sightings.update(key for n in range(len(words)) for key in _contexts(words, parts, n))
            for error in sentence.errors:
                self._learn(words, parts, error)
        self.rates = {
            key: min(len(own) / (sightings[key] + _DOUBT), _MOST) for key, own in self.habits.items()
        }
        self.added = [e.suggested for s in mended for e in s.errors if e.type == "redundant"]
        self.kin = defaultdict(list)
        for rank, word in enumerate(vocabulary.words[:6000]):
            for char in word if word.isalpha() and len(word) <= 2 else "":
                self.kin[char] += [word] * (4 if rank < 1500 else 1)

    def spoil(self, passages: list[Essay], severities: tuple[float, ...]) -> list[Essay]:
        """Each passage with errors at one of the `severities`, which are multiples of the essays' rate."""
        sentences = iter(segmented(self.wfst, [sentence.text for own in passages for sentence in own]))
        drawn = self.chance.choices(severities, k=len(passages))
        return [
            [self._spoil(next(sentences), severity) for _ in passage]
            for passage, severity in zip(passages, drawn, strict=True)
        ]

    def _parts(self, words: list[str]) -> str:
        return "".join(self.vocabulary.part(word) if word.isalpha() else "." for word in words)

    def _learn(self, words: list[str], parts: str, error: Error) -> None:
        bounds = [0, *accumulate(map(len, words))]
        first = max(n for n, bound in enumerate(bounds) if bound <= error.start)
        last = max(min(n for n, bound in enumerate(bounds) if bound >= error.end), first + 1)
        if last > len(words) or last - first > _WIDEST:
            return
        own, inner = words[first:last], error.shifted(-bounds[first])
        keys = [("words", *own)] if len(own) <= 2 else []
        if error.type == "redundant" and inner.start == 0 and first:
            keys += [("after", words[first - 1]), ("between", parts[first - 1 : first + 1])]
        for key in keys:
            self.habits[key].append((len(own), *inner))
        if error.type == "order":
            for cut in range(1, len(own)):
                if "".join(own[cut:] + own[:cut]) == error.suggested:
                    self.habits["parts", parts[first:last]].append((len(own), cut, 0, "", "rotation"))
                    self.habits["before", own[0], parts[first + 1]].append((len(own), cut, 0, "", "rotation"))

    def _spoil(self, words: list[str], severity: float) -> Sentence:
        parts, text, errors, place = self._parts(words), "", [], 0
        while place < len(words):
            habit = self._draw(words, parts, place, severity)
            own = words[place : place + (habit[0] if habit else 1)]
            right = "".join(own)
            if habit and len(own) < len(words) and (len(own) == 1 or right.isalpha()):
                _, start, end, written, kind = habit
                if kind == "rotation":
                    start, end, written, kind = 0, len(right), "".join(own[start:] + own[:start]), "order"
                if not is_spelling(written, right[start:end]):
                    errors.append(
                        Error(start, start + len(written), right[start:end], kind).shifted(len(text))
                    )
                    right = right[:start] + written + right[end:]
            text, place = text + right, place + len(own)
        if not text:
            return Sentence("".join(words), [])
        return Sentence(text, [error for error in errors if error.start < len(text)])

    def _draw(self, words: list[str], parts: str, place: int, severity: float) -> Habit | None:
        luck = self.chance.random() / severity if severity else 1.0
        if luck >= 2 * _MOST:
            return None
        for key in _contexts(words, parts, place):
            if key in self.rates:
                luck -= self.rates[key] / (2 if key[0] in ("after", "between") else 1)
                if luck < 0:
                    return self.chance.choice(self.habits[key])
        for kind, rate in _ANYWHERE.items():
            luck -= rate
            if luck < 0:
                return self._invent(kind, words[place]) if parts[place] != "." else None
        return None

    def _invent(self, kind: str, word: str) -> Habit | None:
        char = self.chance.choice(word)
        if kind == "swapped":
            return 2, 1, 0, "", "rotation"
        if kind == "dropped":
            return 1, 0, len(word), "", "missing"
        if kind == "added":
            return 1, 0, 0, self.chance.choice(self.added), "redundant"
        if kind == "clipped":
            return (1, 0, 2, char, "word") if len(word) == 2 else None
        return (1, 0, len(word), self.chance.choice(self.kin[char]), "word") if char in self.kin else None


def _contexts(words: list[str], parts: str, place: int) -> Iterator[Context]:
    yield "words", words[place]
    if place:
        yield "after", words[place - 1]
        yield "between", parts[place - 1 : place + 1]
    if place + 1 < len(words):
        yield "words", words[place], words[place + 1]
        yield "before", words[place], parts[place + 1]
    for end in range(place + 2, min(place + _WIDEST, len(words)) + 1):
        yield "parts", parts[place:end]
