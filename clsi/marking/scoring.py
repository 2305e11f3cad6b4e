"""The pipeline's first step where there is a model: scoring a stream of essays."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from clsi.errors import ClsiError
from clsi.files.essays.essay import Essay, given_id
from clsi.files.essays.teachers_mark import MarkReader
from clsi.files.tables.mark_limits import possible_limits
from clsi.marking.misreading import forgiven, reading_flags
from clsi.marking.ratings import RatingSource, rated
from clsi.marking.script import REFUSED_MARK, Script
from clsi.messages import Message
from clsi.model.assessing import assess
from clsi.model.model import Model
from clsi.model.trait_sums import adding_up
from clsi.scales.results import Assessment, flag
from clsi.storage.spool import spool

_log = logging.getLogger(__name__)


def scored(
    model: Model,
    essays: Iterable[Essay],
    prompt: str | None,
    explain: bool,
    jobs: int | None,
    mark_column: str | None = None,
    stock: Sequence[str] = (),
    full_mark: float | None = None,
    reader: RatingSource | None = None,
    apart: bool = False,
) -> Iterator[Script]:
    """No result is final until the last essay is read, since that may be a copy of the first."""
    names: list[str] = []
    labels: list[str] = []
    prompts: set[str | None] = set()
    marks = _mark_reader(model, mark_column, full_mark)
    with spool() as waiting:

        def texts() -> Iterator[tuple[str, str | None]]:
            for essay in essays:
                text = essay.scored_text(model.method.for_answers)  # first, so that its parts are kept too
                if essay.transcription and not model.method.for_answers:
                    text = "" if essay.doubts else forgiven(essay, model.analyser)
                waiting.add(essay, len(essay.text) + sum(len(page.jpeg) for page in essay.pages))
                names.append(given_id(essay))
                labels.append(essay.label if essay.pupil else names[-1])
                prompts.add(essay.prompt or prompt)
                yield text, essay.prompt or prompt

        assessments = assess(model, texts(), explain, jobs, names, stock, labels, bool(reader), apart)
        first = list(islice(assessments, 1))  # by when all the essays have been read
        if None in prompts and len(model.by_prompt) > 1:
            _log.warning(Message("scores.no_prompt"))
        pairs = zip(chain(first, assessments), waiting, strict=True)
        scripts = (_with_mark(_script(essay, one, model), marks, model) for one, essay in pairs)
        yield from rated(reader, model, scripts) if reader and model.reader_terms else scripts


def _script(essay: Essay, assessment: Assessment, model: Model) -> Script:
    if essay.problem:
        _log.warning(Message("scores.unread", place=essay.place, cause=essay.problem))
        assessment = Assessment({}, [flag("unreadable", cause=essay.problem)])
    elif essay.doubts:
        assessment = Assessment({}, reading_flags(essay))
    assessment = in_whole_text(adding_up(assessment, model), essay)
    return Script(essay, assessment, is_answer=model.method.for_answers)


def in_whole_text(assessment: Assessment, essay: Essay) -> Assessment:
    """Only the body is scored, so its spans count from there."""
    assessment.spans = {
        code: [(essay.parts.body.start + start, essay.parts.body.start + end) for start, end in spans]
        for code, spans in assessment.spans.items()
    }
    return assessment


def _mark_reader(model: Model, column: str | None, full_mark: float | None) -> MarkReader:
    """Unless the model was given its range, that is only the marks that it happened to see."""
    trait, scale = next(iter(model.scales.items()))
    limits, is_known = (scale.low, scale.high), bool(model.settings.limits or scale.grades)
    if full_mark and not scale.grades:
        limits, is_known = (0, full_mark), True
    return MarkReader(limits if is_known else possible_limits(*limits), scale.grades, column, trait)


def _with_mark(script: Script, reader: MarkReader, model: Model) -> Script:
    try:
        return replace(script, mark=reader(script.essay))
    except ClsiError as error:
        refusal = flag(REFUSED_MARK, why=error.args[0], scale=next(iter(model.scales.values())).describe())
        _log.warning(Message("common.labelled", label=script.essay.place, text=refusal.message))
        assessment = replace(script.assessment, flags=[*script.flags, refusal])
        return replace(script, assessment=assessment, mark=math.nan)
