"""Which passages are praised: a few of the best, in sentences that are sound and the writer's own."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple, TypeVar

import numpy as np

from clsi.feedback.praise import idioms
from clsi.feedback.praise.parallelism import parallels
from clsi.feedback.praise.quotations import quotations
from clsi.feedback.praise.similes import similes
from clsi.feedback.prose import Prose, is_clear, prose_of
from clsi.feedback.results import Edit, Finding, Praise
from clsi.feedback.spelling.guards import Survey
from clsi.files.essays import Essay
from clsi.text.normalise import Normalised

S = TypeVar("S", bound=tuple)

MOST = 4
MOST_OF_A_KIND = 2
_WORTH = {"parallelism": 2.0, "simile": 1.5, "quotation": 1.5, "idiom": 1.0}  # before a passage's own merit
_SHARED_SHARE, _SHARED_CHARACTERS = 0.4, 16  # a sentence with as much of it in other essays is not its own
_STRAY = -7.5  # log10 of the two characters' probabilities as words
_MOST_IDIOMS = 3  # in a sentence; more are a heap


class Candidate(NamedTuple):
    start: int  # in the prose
    end: int
    kind: str
    merit: float
    doubtful: bool  # it has a stray character


def strays(surveyed: Survey, unigrams: np.ndarray) -> list[int]:
    """Where two uncommon characters stand side by side and make no word: the trace of a missed slip."""
    steps = surveyed.paths.steps
    single = (steps["end"] - steps["start"] == 1) & ~surveyed.fixed[steps["start"]]
    pairs = np.flatnonzero(single[:-1] & single[1:] & (steps["order"][1:] <= 1))
    words = steps["word"]
    return steps["start"][pairs[unigrams[words[pairs]] + unigrams[words[pairs + 1]] < _STRAY]].tolist()


def candidates(
    written: Normalised, proses: Sequence[Prose], doubts: Sequence[Finding], strays: list[int]
) -> Iterator[list[Candidate]]:
    """For each essay of a batch, all that could be praised in sentences that have none of the `doubts`."""
    spans = sorted((finding.start, finding.end) for finding in doubts)
    runs = sorted(parallels(written.chars, written.paragraph_bounds))
    starts = idioms.idiom_starts(written.chars)
    for prose in proses:
        first, last = prose.first, prose.first + len(prose.text)
        faulty = prose.touched((start - first, end - first) for start, end in _between(spans, first, last))
        own_runs = _between(runs, first, last)
        own_starts = starts[bisect_left(starts, first) : bisect_left(starts, last - idioms.LENGTH + 1)]
        quoted = list(quotations(prose))
        not_own = [(start, end) for start, end, _ in quoted]
        passages: dict[str, Iterable[tuple[int, int, float]]] = {
            "quotation": quoted,
            "parallelism": [(start - first, end - first, merit) for start, end, merit in own_runs],
            "simile": [one for stretch in _sound(prose, faulty) for one in similes(prose, *stretch)],
            "idiom": _in_use(prose, [start - first for start in own_starts]),
        }
        found = []
        for kind, own in passages.items():
            for start, end, merit in own:
                if is_clear(start, end, faulty if kind == "quotation" else faulty + not_own):
                    low, high = prose.clause(start, end) if kind == "idiom" else (start, end)
                    stray = bisect_left(strays, first + low) < bisect_left(strays, first + high)
                    doubtful = stray and kind != "quotation"  # verse is all single characters
                    found.append(Candidate(start, end, kind, _WORTH[kind] + min(merit, 2), doubtful))
        yield found


def _between(spans: list[S], first: int, last: int) -> list[S]:
    """Those of some sorted spans that start between two places."""
    return spans[bisect_left(spans, first, key=itemgetter(0)) : bisect_left(spans, last, key=itemgetter(0))]


def _sound(prose: Prose, faulty: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    reached = 0
    for start, end in sorted(faulty):
        if start > reached:
            yield reached, start
        reached = max(reached, end)
    yield reached, len(prose.text)


def _in_use(prose: Prose, starts: list[int]) -> Iterator[tuple[int, int, float]]:
    """Idioms at work in a sentence: not heaped up, repeated, set by the title, or in quotation marks."""
    text, sentences = prose.text, list(map(prose.sentence, starts))
    for start, (first, last) in zip(starts, sentences, strict=True):
        end = start + idioms.LENGTH
        idiom, count = text[start:end], sentences.count((first, last))
        named = text[start - 1 : start] in ('"', "《", "'") or idiom in prose.title
        if (
            not named
            and idioms.fits(text, start)
            and count <= _MOST_IDIOMS
            and last - first >= 8 * count
            and text.count(idiom) == 1
        ):
            yield start, end, 0.3 * (idioms.subjects()[idiom] in ("scene", "manner", "feeling"))


def choose(prose: Prose, found: Iterable[Candidate], shared: np.ndarray) -> list[Praise]:
    """`shared` says which places other essays have too. A doubtful passage serves only if no other does."""
    spans: list[tuple[int, int]] = []
    praise, kinds, said = [], Counter[str](), set()
    for start, end, kind, _, doubtful in sorted(found, key=lambda one: (one.doubtful, -one.merit, one.start)):
        if len(praise) == MOST or (doubtful and praise):
            break
        words = prose.text[start:end]
        if kinds[kind] == MOST_OF_A_KIND or words in said or not is_clear(start, end, spans):
            continue
        if _is_own(prose, start, end, shared):
            spans.append((start, end))
            kinds[kind] += 1
            said.add(words)
            end -= prose.text[end - 1] in "，；："
            praise.append(Praise(*prose.span(start, end), kind))
    return sorted(praise, key=lambda one: one.start)


def _is_own(prose: Prose, start: int, end: int, shared: np.ndarray) -> bool:
    stretches = [(start, end)] if end - start > idioms.LENGTH else []
    while start < end:
        stretches.append(prose.sentence(start))
        start = stretches[-1][1]
    return all(
        np.count_nonzero(shared[first:last]) < min(_SHARED_SHARE * (last - first), _SHARED_CHARACTERS)
        for first, last in stretches
    )


def unspoiled(essay: str | Essay, praise: Iterable[Praise], edits: Sequence[Edit]) -> list[Praise]:
    """The praise whose sentences have none of the `edits`."""
    prose = prose_of(essay)
    faulty = prose.faulty(edits)
    return [one for one in praise if is_clear(*prose.places(one.start, one.end), faulty)]
