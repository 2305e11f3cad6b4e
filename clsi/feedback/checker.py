"""Checking texts: the finders' work on one working copy, joined into feedback on each text."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from clsi.encoders import characters, pretrained
from clsi.encoders.quantisation import Quantisation
from clsi.errors import ClsiError
from clsi.feedback import DOUBTFUL, MIN_CONFIDENCE, WRITERS
from clsi.feedback.edits import Edited, Manuscript, settled
from clsi.feedback.finders import ADVISERS, FINDERS, Remit, SecondOpinion
from clsi.feedback.fluency import awkward_spans
from clsi.feedback.praise.candidates import Candidate, bars_praise, candidates
from clsi.feedback.praise.choice import choose
from clsi.feedback.praise.classmates import REACH, with_shared
from clsi.feedback.proneness import among_classmates
from clsi.feedback.prose import Prose, proses_of, writers_own
from clsi.feedback.results import AwkwardSpan, Edit, Praise, RawEdit, Vocabulary
from clsi.feedback.spelling.guards import Survey, survey, working_copy
from clsi.feedback.text_batch import TextBatch
from clsi.feedback.vocabulary import vocabularies
from clsi.files.essays.essay import Essay
from clsi.messages import Message
from clsi.processes import in_workers
from clsi.text.batches import batches, paired_batches
from clsi.text.characters import code_points
from clsi.threads import one_blas_thread
from clsi.wfst.confusions import Confusions
from clsi.wfst.transducer import Wfst

_BATCH = 16_000  # characters handed to a worker at a time


@dataclass(frozen=True)
class Feedback(Edited):
    """What checking one text finds."""

    prose: Prose = field(compare=False)  # it knows its place in the batch
    edits: Sequence[Edit] = ()  # every error, in order of place; no two overlap
    awkward: Sequence[AwkwardSpan] = ()
    praise: Sequence[Praise] = ()  # in order of place; no two overlap
    vocabulary: Vocabulary | None = None  # of learners who wrote any Chinese
    doubtful: Sequence[Edit] = ()  # too unsure to be among the `edits`, none of which they overlap
    advice: Sequence[Edit] = ()  # the edits of `ADVISERS`, which may overlap the others

    @property
    def text(self) -> str:
        return self.prose.given


# An essay as it is checked by itself: its edits down to the floor, and all that might be praised in it.
_Alone = tuple[Feedback, list[Candidate]]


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
        reader: SecondOpinion | None = None,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise ClsiError(Message("check.confidence_range", value=min_confidence))
        if writers not in WRITERS:
            raise ClsiError(Message("check.unknown_writers", value=writers, choices=list(WRITERS)))
        if encoder is not None:
            require_encoder(encoder)
        self.encoder = None if encoder is None else characters.CharacterEncoder(encoder, Quantisation())
        self.floor = min(min_confidence, DOUBTFUL)
        self.wfst, self.reader, remit = wfst, reader, Remit(wfst, confusions, self.floor, writers, reader)
        self.finders = {name: finder for name, make in FINDERS.items() if (finder := make(remit))}
        self.min_confidence, self.rule, self.jobs, self.writers = min_confidence, rule, jobs, writers
        self.protected = [word for word in working_copy(list(protected)).strings() if word]

    def check(self, essays: Iterable[str | Essay]) -> list[Feedback]:
        return list(self.stream(essays))

    def stream(self, essays: Iterable[str | Essay]) -> Iterator[Feedback]:
        """The feedback on each in turn. They are one class: see `_as_class`. A string is checked whole."""
        jobs = 1 if self.encoder or self.reader else self.jobs  # those use the cores themselves
        batched = paired_batches(essays, _BATCH, lambda essay: len(_given(essay)) + 1)
        checked = chain.from_iterable(in_workers(self._check, batched, jobs))
        with one_blas_thread():
            for (feedback, found), shared in with_shared(
                self._as_class(checked), lambda one: one[0].prose.text
            ):
                yield replace(feedback, praise=choose(feedback.prose, found, shared))

    def _as_class(self, checked: Iterable[_Alone]) -> Iterator[_Alone]:
        """Edits gain confidence in an error-prone class. Then the doubtful edits are set apart."""
        for block in batches(checked, REACH, lambda one: len(one[0].prose.text) + 50):
            lengths = [len(feedback.prose.text) for feedback, _ in block]
            weighed = among_classmates([feedback.edits for feedback, _ in block], lengths, self.writers)
            for (feedback, found), edits in zip(block, weighed, strict=True):
                shown = [edit for edit in edits if edit.confidence >= self.min_confidence]
                doubtful = [edit for edit in edits if edit.confidence < self.min_confidence]
                yield replace(feedback, edits=shown, doubtful=doubtful), found

    def _check(self, essays: list[str | Essay]) -> list[_Alone]:
        texts = list(map(writers_own, essays))
        written = working_copy(texts)
        proses = proses_of(essays, written)
        if not len(written.chars):
            return [(Feedback(prose, [], []), []) for prose in proses]
        surveyed = survey(self.wfst, written, self.protected)
        offered = self._find(surveyed, texts, essays)
        found = settled(written, (one for one in offered if one.source not in ADVISERS), self.protected)
        feedback = self._edit(surveyed, proses, texts, found)
        if advice := [
            one for one in offered if one.source in ADVISERS and one.confidence >= self.min_confidence
        ]:
            advised = self._edit(surveyed, proses, texts, settled(written, advice, self.protected))
            feedback = [replace(own, advice=more.edits) for own, more in zip(feedback, advised, strict=True)]
        if self.writers == "learner":
            shown = [
                [edit for edit in own.edits if edit.confidence >= self.min_confidence] for own in feedback
            ]
            words = vocabularies(surveyed, proses, shown)
            feedback = [replace(own, vocabulary=used) for own, used in zip(feedback, words, strict=True)]
        doubts = [one for one in found if bars_praise(one)]
        praisable = candidates(surveyed, self.wfst.graph.unigrams, proses, doubts, self.writers == "learner")
        return list(zip(feedback, praisable, strict=True))

    def _edit(
        self, surveyed: Survey, proses: list[Prose], texts: list[str], found: list[RawEdit]
    ) -> list[Feedback]:
        """The `texts` have blanks for what is not to be checked."""
        written = surveyed.text
        mended, bounds = written.chars.copy(), written.text_bounds.tolist()
        findings: list[list[RawEdit]] = [[] for _ in texts]
        for finding in found:
            findings[bisect_right(bounds, finding.start) - 1].append(finding)
            if finding.type == "character" and finding.confidence >= self.min_confidence:
                mended[finding.start : finding.end] = code_points(finding.suggested or "")
        awkward = awkward_spans(self.wfst, replace(written, chars=mended), surveyed.paths, self.rule)
        feedback = []
        for index, (prose, checked) in enumerate(zip(proses, texts, strict=True)):
            own = slice(*bounds[index : index + 2])
            copies = written.chars[own], mended[own], written.offsets[own]
            edits = Manuscript(prose.given, own.start, *copies, written.traditional[index]).edits(
                findings[index]
            )
            feedback.append(_feedback(prose, checked, edits, awkward[index]))
        return feedback

    def _find(self, surveyed: Survey, texts: list[str], essays: list[str | Essay]) -> list[RawEdit]:
        batch = TextBatch(surveyed, texts, self.encoder.read(surveyed.text) if self.encoder else None, essays)
        return [
            replace(one, source=one.source or name)
            for name, finder in self.finders.items()
            for one in finder.find(batch)
        ]


def require_encoder(name: str) -> None:
    if not characters.is_supported(name):
        raise ClsiError(Message("check.other_encoder", name=name, supported=characters.NAME))
    pretrained.require_extra()


def _given(essay: str | Essay) -> str:
    return essay if isinstance(essay, str) else essay.text


def _feedback(prose: Prose, checked: str, edits: list[Edit], awkward: list[AwkwardSpan]) -> Feedback:
    """Nothing is marked that reaches over a blanked line."""

    def within(mark: Edit | AwkwardSpan) -> bool:
        return prose.given[mark.start : mark.end] == checked[mark.start : mark.end]

    return Feedback(prose, list(filter(within, edits)), list(filter(within, awkward)))
