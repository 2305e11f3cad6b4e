"""One pupil's essay, with all that the machine and the teacher say of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from clsi.feedback.edits import Edited
from clsi.feedback.prose import Prose, is_clear, prose_of
from clsi.feedback.results import AwkwardSpan, Vocabulary
from clsi.files.essays.essay import Essay
from clsi.marking.drafts import Revision
from clsi.marking.findings import CORRECTION, NOTE, PRAISE, Finding
from clsi.marking.rubrics.grading import Grading
from clsi.messages import Message
from clsi.reader import READER
from clsi.scales.results import Assessment, Estimate, Note
from clsi.text.spans import Span

REFUSED_MARK = "refused_mark"  # a flag: her cell cannot be a mark, and the machine's is not what she meant

_COPYING = ("copy_of_training", "copy_in_batch", "shared_passage")


@dataclass(frozen=True)
class Script(Edited):
    """`findings` holds them all. `edits`, `notes` and `praise` are those that the pupil gets."""

    essay: Essay
    assessment: Assessment = field(default_factory=lambda: Assessment({}))  # with spans in the whole text
    mark: float | None = None  # the teacher's: NaN where she gave none, and None where there is no column
    findings: Sequence[Finding] = ()  # in any order; they may overlap
    is_answer: bool = False  # a short answer is scored whole, with nothing set aside
    checked: bool = False
    awkward: Sequence[AwkwardSpan] = ()
    vocabulary: Vocabulary | None = None
    draft: Message | None = None  # of the comment
    content: str = ""  # a second reader's draft of a comment on it
    own_comment: str | None = None  # hers, which replaces the draft
    grading: Grading | None = None  # under a rubric
    revision: Revision | None = None  # of a second draft
    starred: bool = False  # she will read it with the class
    known_prose: Prose | None = None  # the checker's, which saves making it again

    @property
    def text(self) -> str:
        return self.essay.text

    @property
    def label(self) -> str:
        return self.essay.label

    @property
    def length(self) -> int:
        return sum(map(len, self.text.split()))

    @cached_property
    def prose(self) -> Prose:
        return self.known_prose or prose_of(self.essay)

    @property
    def title(self) -> str | None:
        """Its first line, whatever its shape, or else its row's title."""
        return self.essay.title or self.essay.row_title

    @property
    def missing_title(self) -> str | None:
        """The title, where the text itself does not have it."""
        return None if self.essay.title else self.title

    @property
    def is_marked(self) -> bool:
        return self.mark is not None and not math.isnan(self.mark)

    @property
    def estimate(self) -> Estimate | None:
        """The machine's main score."""
        return next(iter(self.assessment.estimates.values()), None)

    @property
    def final(self) -> float | None:
        """A person's mark stands."""
        if self.is_marked:
            return self.mark
        is_refused = any(flag.code == REFUSED_MARK for flag in self.flags)
        return self.estimate.score if self.estimate and not is_refused else None

    @property
    def pupils_mark(self) -> float | None:
        """What the pupil is told: the teacher's mark, or else an unflagged score that beats a guess."""
        return self.final if self.is_marked or (self.assessment.beats_guess and not self.flags) else None

    @property
    def band(self) -> str | None:
        return self.grading.band_of(self.final) if self.grading else None

    @property
    def flags(self) -> list[Note]:
        return self.assessment.flags

    def passages(self, flag: Note) -> list[Span]:
        """What a flag is about, unless that is the whole essay."""
        spans = [Span(*span) for span in self.assessment.spans.get(flag.code, [])]
        whole = self.essay.body.strip()
        return [span for span in spans if span.of(self.text).strip() and whole not in span.of(self.text)]

    @cached_property
    def edits(self) -> list[Finding]:
        return standing_edits(self.findings)

    @property
    def notes(self) -> list[Finding]:
        """With any correction of hers that overlaps another of hers, since the text can show only one fix."""
        under = [one for one in self._standing(CORRECTION) if one.is_hers and one not in self.edits]
        return in_order([*self._standing(NOTE), *under])

    @cached_property
    def praise(self) -> list[Finding]:
        """Unless she has confirmed it, none is in a copied passage, or in a sentence with an error.

        A correction that she adds takes no praise away.
        """
        if not (standing := self._standing(PRAISE)):
            return []
        found = standing_edits([one for one in self.findings if not one.is_hers])
        spans, faulty = self.assessment.spans, self.prose.faulty(found)
        copied = [span for code in _COPYING for span in spans.get(code, [])]

        def is_earned(one: Finding) -> bool:
            return is_clear(one.start, one.end, copied) and is_clear(
                *self.prose.places(one.start, one.end), faulty
            )

        return [one for one in standing if one.is_confirmed or is_earned(one)]

    @property
    def remarks(self) -> list[Finding]:
        """Those that the pupil gets with words of their own: all but the machine's praise."""
        return in_order([*self.edits, *self.notes, *(one for one in self.praise if one.is_hers)])

    @property
    def comment(self) -> str | None:
        return self.draft if self.own_comment is None else self.own_comment

    @property
    def other_errors(self) -> int:
        """Those that are not wrong characters."""
        return sum(edit.type != "character" for edit in self.edits)

    @property
    def without_reader(self) -> "Script":
        """Less the second reader's edits that she has not accepted. No deduction or draft rests on those."""
        kept = [one for one in self.findings if one.source != READER or one.is_confirmed]
        return self if len(kept) == len(self.findings) else replace(self, findings=kept)

    @property
    def without_guesses(self) -> "Script":
        """With only the corrections that are sure, or that she accepted. Nothing else is taught or costs."""
        return replace(self, findings=[one for one in self.without_reader.edits if not one.is_guess])

    def _standing(self, role: str) -> list[Finding]:
        return in_order([one for one in self.findings if one.role == role and one.stands])


def standing_edits(findings: Sequence[Finding]) -> list[Finding]:
    """Of two corrections that overlap the pupil gets one: first her own, then one that she accepted."""
    standing = in_order([one for one in findings if one.role == CORRECTION and one.stands])
    if not any(one.is_confirmed for one in standing):
        return standing
    kept: list[Finding] = []
    for one in sorted(standing, key=lambda one: (not one.is_hers, not one.is_confirmed)):
        if not any(map(one.overlaps, kept)):
            kept.append(one)
    return in_order(kept)


def in_order(findings: Sequence[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda one: (one.start, one.end))
