"""Which passages are praised: a few of the best, in sentences that are sound and the writer's own."""

from collections.abc import Iterable

import numpy as np

from clsi.feedback.praise import idioms
from clsi.feedback.praise.candidates import Candidate
from clsi.feedback.prose import Prose, is_clear
from clsi.feedback.results import Praise

MOST = 4
MOST_OF_A_KIND = 2
_SHORT = 200  # characters
_SHARED_SHARE, _SHARED_CHARACTERS = 0.4, 16  # a sentence with as much of it in other essays is not its own


def choose(prose: Prose, found: Iterable[Candidate], shared: np.ndarray) -> list[Praise]:
    """`shared` are the places that others have too. A doubtful passage is a short text's last resort."""
    spans: list[tuple[int, int]] = []
    praise: list[Praise] = []
    said = set()
    for start, end, kind, _, doubtful in sorted(found, key=lambda one: (one.doubtful, -one.merit, one.start)):
        if len(praise) == MOST or (doubtful and (praise or prose.han > _SHORT)):
            break
        words, full = prose.text[start:end], [one.kind for one in praise].count(kind) == MOST_OF_A_KIND
        if full or words in said or not is_clear(start, end, spans):
            continue
        if _is_own(prose, start, end, shared):
            spans.append((start, end))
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
