"""What stands on each pupil's pages."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from clsi.files.documents.reading import ESSAY_SUFFIXES
from clsi.files.essays.essay import Essay


def pupil_names(essays: Sequence[Essay]) -> list[str]:
    """A file goes by its own name, and not by the teacher's folders."""
    counts = Counter(map(_short_name, essays))
    names = []
    for essay in essays:
        name, parent = _short_name(essay), PurePosixPath(essay.id).parent.name
        alike = counts[name] > 1 and not essay.pupil and name != essay.id
        names.append(" ".join((f"{parent} {name}" if alike else name).split()))
    return names


def _short_name(essay: Essay) -> str:
    file = re.sub(r"#\d+$", "", essay.id)
    number = essay.id[len(file) + 1 :]
    if essay.pupil or not file.lower().endswith(ESSAY_SUFFIXES):
        return essay.label
    if number:  # a whole class in one file
        return " ".join(span.of(essay.text) for span in essay.parts.bylines) or number
    return PurePosixPath(file.removesuffix(".gz")).stem
