"""Which passages are praised."""

import re
from collections.abc import Iterable, Sequence

from clsi.feedback.results import Edit, Praise

_SENTENCE = re.compile("[^。！？!?\n]+[。！？!?]*")


def unspoiled(text: str, praise: Iterable[Praise], edits: Sequence[Edit]) -> list[Praise]:
    """The praise whose sentences have none of the `edits`."""
    faulty = [
        m.span() for m in _SENTENCE.finditer(text) if any(m.start() <= e.start < m.end() for e in edits)
    ]
    return [one for one in praise if not any(start < one.end and one.start < end for start, end in faulty)]


def similes(text: str) -> list[Praise]:
    return [
        Praise(*m.span(), "simile") for m in _SENTENCE.finditer(text) if re.search("像.{2,12}一样", m[0])
    ][:2]
