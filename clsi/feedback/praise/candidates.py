"""All that could be praised in a batch, in the sentences that have no error."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from operator import itemgetter
from typing import NamedTuple, TypeVar

import numpy as np

from clsi.feedback import DOUBTFUL, MIN_CONFIDENCE
from clsi.feedback.praise import idioms
from clsi.feedback.praise.parallelism import parallels
from clsi.feedback.praise.quotations import quotations
from clsi.feedback.praise.similes import SURE, similes
from clsi.feedback.prose import Prose, is_clear
from clsi.feedback.results import Edit, RawEdit
from clsi.feedback.spelling.guards import Survey

S = TypeVar("S", bound=tuple)
Passage = tuple[int, int, float]  # its start, end and merit

_WORTH = {"parallelism": 2.0, "simile": 1.5, "quotation": 1.5, "idiom": 1.0}  # before a passage's own merit
_RARE_PAIR = -7.5  # log10 of the two characters' probabilities as words
_LEARNERS_MARGIN = 2.0  # a learner's 像 is far more often literal than a pupil's
_LONGEST_SENTENCE = 250  # characters; a longer one lacks its full stops
# With so many doubts, and one in so many characters, an idiom is too often misused and a quotation misquoted.
_CARELESS, _CARELESS_EVERY = 5, 80
_MOST_WEIGHED = 50  # passages of a kind in one essay
_PAIRED, _UNPAIRED = re.compile('“[^“”]*”|「[^「」]*」|"[^"]*"'), re.compile('[“”「」"]')


class Candidate(NamedTuple):
    start: int  # in the prose
    end: int
    kind: str
    merit: float
    doubtful: bool  # it has rare characters that make no word, or is barely a simile


def bars_praise(error: RawEdit | Edit) -> bool:
    """A doubt is enough, unless it is only of a mark."""
    return error.confidence >= (MIN_CONFIDENCE if error.type == "punctuation" else DOUBTFUL)


def candidates(
    surveyed: Survey, unigrams: np.ndarray, proses: Sequence[Prose], errors: Sequence[RawEdit], learners: bool
) -> Iterator[list[Candidate]]:
    """For each essay. `unigrams` are the language model's."""
    written, non_words = surveyed.text, _non_words(surveyed, unigrams)
    spans = sorted((error.start, error.end) for error in errors)
    slips = sorted((error.start, error.end) for error in errors if error.type != "punctuation")
    runs = sorted(parallels(written.chars, written.paragraph_bounds))
    starts = idioms.idiom_starts(written.chars)
    for prose in proses:
        first, last = prose.first, prose.first + len(prose.text)
        barred = prose.touched((start - first, end - first) for start, end in _between(spans, first, last))
        barred += [
            (start, end) for start, end in pairwise(prose.sentences) if end - start > _LONGEST_SENTENCE
        ]
        quoted = list(islice(quotations(prose), _MOST_WEIGHED))
        found = [
            Candidate(a, b, "quotation", _WORTH["quotation"] + merit, False)
            for a, b, merit in quoted
            if is_clear(a, b, barred)
        ]
        barred += [(start, end) for start, end, _ in quoted]  # what is in them is not the writer's own
        own_starts = starts[bisect_left(starts, first) : bisect_left(starts, last - idioms.LENGTH + 1)]
        passages: dict[str, Iterable[Passage]] = {
            "parallelism": [(a - first, b - first, merit) for a, b, merit in _between(runs, first, last)],
            "simile": similes(prose, barred, _LEARNERS_MARGIN * learners),
            "idiom": idioms.in_use(prose, [start - first for start in own_starts[:_MOST_WEIGHED]]),
        }
        for kind, own in passages.items():
            for start, end, merit in islice(own, _MOST_WEIGHED):
                if is_clear(start, end, barred) and _quotes_pair(prose, start, end):
                    low, high = prose.clause(start, end) if kind == "idiom" else (start, end)
                    garbled = bisect_left(non_words, first + low) < bisect_left(non_words, first + high)
                    doubtful = garbled or (kind == "simile" and merit < SURE)
                    found.append(Candidate(start, end, kind, _WORTH[kind] + min(merit, 2), doubtful))
        careless = len(_between(slips, first, last)) >= max(_CARELESS, len(prose.text) / _CARELESS_EVERY)
        yield [one for one in found if not (careless and one.kind in ("idiom", "quotation"))]


def _non_words(surveyed: Survey, unigrams: np.ndarray) -> list[int]:
    """Where two uncommon characters stand side by side and make no word: the trace of a missed slip."""
    steps = surveyed.paths.steps
    single = (steps["end"] - steps["start"] == 1) & ~surveyed.fixed[steps["start"]]
    pairs = np.flatnonzero(single[:-1] & single[1:] & (steps["order"][1:] <= 1))
    words = steps["word"]
    return steps["start"][pairs[unigrams[words[pairs]] + unigrams[words[pairs + 1]] < _RARE_PAIR]].tolist()


def _between(spans: list[S], first: int, last: int) -> list[S]:
    """Those of some sorted spans that start between two places."""
    return spans[bisect_left(spans, first, key=itemgetter(0)) : bisect_left(spans, last, key=itemgetter(0))]


def _quotes_pair(prose: Prose, start: int, end: int) -> bool:
    if prose.text.find('"', start, end) < 0:
        return True
    return not _UNPAIRED.search(_PAIRED.sub("", prose.quote(start, end)))
