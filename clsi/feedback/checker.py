"""Checking texts: the finders' work on one working copy, joined into feedback on each text."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from clsi.encoders import characters
from clsi.errors import ClsiError
from clsi.feedback import MIN_CONFIDENCE, WRITERS
from clsi.feedback.comments.draft import draft_comment
from clsi.feedback.edits import Manuscript, applied, corrections, settled
from clsi.feedback.fluency import awkward_spans
from clsi.feedback.grammar.learners.finder import LearnerFinder
from clsi.feedback.grammar.natives import finder as natives
from clsi.feedback.praise.choice import similes, unspoiled
from clsi.feedback.results import AwkwardSpan, Edit, Feedback, Finding
from clsi.feedback.spelling.finder import SpellingFinder
from clsi.feedback.spelling.guards import survey, working_copy
from clsi.files.essays import Essay
from clsi.messages import Message
from clsi.text.batches import batches
from clsi.text.characters import code_points
from clsi.text.normalise import Normalised
from clsi.threads import in_threads
from clsi.wfst.confusions import Confusions
from clsi.wfst.transducer import Wfst

SURE = 0.85  # a rule for native pupils serves learners too from this confidence up
_BATCH = 30_000  # characters handed to a thread at a time


class Checker:
    """`protected` words are never changed. `rule` is the punishment rule by which fluency is judged."""

    def __init__(
        self,
        wfst: Wfst,
        confusions: Confusions | None = None,
        min_confidence: float = MIN_CONFIDENCE,
        protected: Iterable[str] = (),
        rule: int = 2,
        jobs: int | None = None,
        writers: str = WRITERS[0],
        encoder: str | None = None,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise ClsiError(Message("check.confidence_range", value=min_confidence))
        if writers not in WRITERS:
            raise ClsiError(Message("check.unknown_writers", value=writers, choices=list(WRITERS)))
        if encoder is not None and not characters.is_supported(encoder):
            raise ClsiError(Message("check.other_encoder", name=encoder, supported=characters.NAME))
        self.encoder = None if encoder is None else characters.CharacterEncoder(encoder)
        self.wfst, self.spelling = wfst, SpellingFinder(wfst, confusions, min_confidence, writers)
        self.min_confidence, self.rule, self.jobs, self.writers = min_confidence, rule, jobs, writers
        self.protected = [word for word in working_copy(list(protected)).strings() if word]

    def check(self, essays: Iterable[str | Essay]) -> list[Feedback]:
        return list(self.stream(essays))

    def stream(self, essays: Iterable[str | Essay]) -> Iterator[Feedback]:
        """The feedback on each in turn, reading only a little ahead. A string is checked whole."""
        pairs = ((e, e) if isinstance(e, str) else (e.text, _writers_own(e)) for e in essays)
        jobs = 1 if self.encoder else self.jobs  # torch has threads of its own
        for batch in in_threads(self._check, batches(pairs, _BATCH, lambda p: len(p[0]) + 1), jobs):
            yield from batch

    def _check(self, pairs: list[tuple[str, str]]) -> list[Feedback]:
        """Each pair is a text as given, and the same with blanks for what is not to be checked."""
        texts = [checked for _, checked in pairs]
        written = working_copy(texts)
        if not len(written.chars):
            return [_feedback(*pair, [], []) for pair in pairs]
        mended, bounds = written.chars.copy(), written.text_bounds.tolist()
        findings: list[list[Finding]] = [[] for _ in texts]
        for finding in settled(written, self._find(written, texts), self.protected):
            findings[bisect_right(bounds, finding.start) - 1].append(finding)
            if finding.type == "character":
                mended[finding.start : finding.end] = code_points(finding.suggested or "")
        awkward = awkward_spans(self.wfst, replace(written, chars=mended), self.rule)
        feedback = []
        for index, (given, checked) in enumerate(pairs):
            own = slice(*bounds[index : index + 2])
            copies = written.chars[own], mended[own], written.offsets[own]
            edits = Manuscript(given, own.start, *copies, written.traditional[index]).edits(findings[index])
            feedback.append(_feedback(given, checked, edits, awkward[index]))
        return feedback

    def _find(self, written: Normalised, texts: list[str]) -> list[Finding]:
        surveyed = survey(self.wfst, written, self.protected)
        reading = self.encoder.read(written) if self.encoder else None
        findings = self.spelling.find(surveyed, reading)
        if self.writers == "native":
            return findings + natives.find(written, texts, self.min_confidence)
        findings += LearnerFinder(self.wfst, self.min_confidence).find(surveyed, reading)
        return findings + natives.find(written, texts, max(self.min_confidence, SURE))


def _writers_own(essay: Essay) -> str:
    """The text with blanks in place of all but its title and body, so that offsets stay the same."""
    kept = ""
    for span in filter(None, (essay.parts.title, essay.parts.body)):
        kept = (kept + "\n").ljust(span.start)[: span.start] + span.of(essay.text)
    return kept.ljust(len(essay.text))


def _feedback(given: str, checked: str, edits: list[Edit], awkward: list[AwkwardSpan]) -> Feedback:
    """Nothing is marked that reaches over a blanked line."""

    def within(mark: Edit | AwkwardSpan) -> bool:
        return given[mark.start : mark.end] == checked[mark.start : mark.end]

    edits, awkward = list(filter(within, edits)), list(filter(within, awkward))
    corrected = applied(given, (edit for edit in edits if edit.type == "character"))
    praise = unspoiled(given, similes(checked), edits)
    comment = draft_comment(given, edits, praise)
    return Feedback(
        corrected, corrections(given, edits), awkward, edits, applied(given, edits), praise, comment
    )
