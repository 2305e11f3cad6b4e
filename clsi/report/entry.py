"""One essay, with all that the machine and the teacher say of it."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Self

from clsi.feedback.praise.choice import unspoiled
from clsi.feedback.results import Correction, Edit, Feedback, Praise, Vocabulary
from clsi.files.documents.essay_parts import Parts, Span, find_parts
from clsi.files.documents.reading import ESSAY_SUFFIXES
from clsi.files.essays.essay import Essay
from clsi.files.headings import TITLE_HEADINGS, asked_key
from clsi.files.tables.pupils import Pupil
from clsi.scales.results import Assessment, Estimate, Note

SURE = 0.8  # an edit of less confidence is shown as a guess


@dataclass
class Entry:
    """The teacher's own edits, comment and praise, where they are not None, replace those of `feedback`."""

    id: str
    text: str
    assessment: Assessment | None = None
    feedback: Feedback | None = None
    mark: float | None = None  # the teacher's own
    pupil: Pupil | None = None
    own_edits: list[Edit] | None = None  # in order of place; no two overlap
    own_comment: str | None = None
    own_praise: list[Praise] | None = None
    known_title: str | None = None  # its first line, whatever its shape, or else its row's title

    @classmethod
    def of(
        cls,
        essay: Essay,
        assessment: Assessment | None = None,
        feedback: Feedback | None = None,
        mark: float | None = None,
    ) -> Self:
        titles = (cell.strip() for name, cell in essay.cells.items() if asked_key(name) in TITLE_HEADINGS)
        title = essay.title or next(titles, None)
        return cls(essay.id, essay.text, assessment, feedback, mark, essay.pupil, known_title=title)

    @property
    def label(self) -> str:
        return self.pupil.label if self.pupil else self.id

    @cached_property
    def parts(self) -> Parts:
        return find_parts(self.text, [self.known_title] if self.known_title else [])

    @property
    def missing_title(self) -> str | None:
        """The title, where the text itself does not have it."""
        return None if self.parts.title else self.known_title

    @property
    def is_marked(self) -> bool:
        return self.mark is not None and not math.isnan(self.mark)

    @property
    def final(self) -> float | None:
        return self.mark if self.is_marked else self.estimate.score if self.estimate else None

    @property
    def estimate(self) -> Estimate | None:
        """The main score."""
        return next(iter(self.assessment.estimates.values()), None) if self.assessment else None

    @property
    def flags(self) -> list[Note]:
        return self.assessment.flags if self.assessment else []

    def passages(self, flag: Note) -> list[Span]:
        """What a flag is about, unless that is the whole essay."""
        spans = [Span(*span) for span in self.assessment.spans.get(flag.code, [])] if self.assessment else []
        whole = self.parts.body.of(self.text).strip()
        return [span for span in spans if span.of(self.text).strip() and whole not in span.of(self.text)]

    @property
    def corrections(self) -> list[Correction]:
        return list(self.feedback.corrections) if self.feedback else []

    @property
    def edits(self) -> list[Edit]:
        return self.own_edits if self.own_edits is not None else self.feedback.edits if self.feedback else []

    @property
    def praise(self) -> list[Praise]:
        """Less any that the teacher's own edits spoil."""
        found = self.feedback.praise if self.feedback else []
        praise = found if self.own_praise is None else self.own_praise
        return unspoiled(self.text, praise, self.own_edits) if praise and self.own_edits else praise

    @property
    def comment(self) -> str | None:
        return self.feedback.comment if self.feedback and self.own_comment is None else self.own_comment

    @property
    def vocabulary(self) -> Vocabulary | None:
        return self.feedback.vocabulary if self.feedback else None

    @property
    def other_errors(self) -> int:
        """Those that are not wrong characters."""
        return sum(edit.type != "character" for edit in self.edits)

    @property
    def length(self) -> int:
        return sum(map(len, self.text.split()))


def is_guess(edit: Edit) -> bool:
    return edit.confidence < SURE


def pupil_names(entries: Sequence[Entry]) -> list[str]:
    """What stands on each pupil's pages. A file goes by its own name, and not by the teacher's folders."""
    counts = Counter(map(_short_name, entries))
    names = []
    for entry in entries:
        name, parent = _short_name(entry), PurePosixPath(entry.id).parent.name
        alike = counts[name] > 1 and not entry.pupil and name != entry.id
        names.append(" ".join((f"{parent} {name}" if alike else name).split()))
    return names


def _short_name(entry: Entry) -> str:
    file = re.sub(r"#\d+$", "", entry.id)
    number = entry.id[len(file) + 1 :]
    if entry.pupil or not file.lower().endswith(ESSAY_SUFFIXES):
        return entry.label
    if number:  # a whole class in one file
        return " ".join(span.of(entry.text) for span in entry.parts.bylines) or number
    return PurePosixPath(file.removesuffix(".gz")).stem
