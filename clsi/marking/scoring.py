"""The pipeline's first step where there is a model: scoring a stream of essays."""

import functools
import logging
import math
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from clsi.errors import ClsiError
from clsi.files.cells import shorten
from clsi.files.essays.essay import Essay, given_id
from clsi.files.essays.teachers_mark import own_mark
from clsi.files.tables.mark_cells import parse_marks
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.model.assessing import assess
from clsi.model.model import Model
from clsi.scales.results import Assessment, flag
from clsi.storage.disk import scratch_space

_log = logging.getLogger(__name__)
_IN_MEMORY = 50_000_000  # bytes of essays; more wait in a private temporary file


def scored(
    model: Model,
    essays: Iterable[Essay],
    prompt: str | None,
    explain: bool,
    jobs: int,
    mark_column: str | None = None,
    stock: Sequence[str] = (),
) -> Iterator[Script]:
    """No result is final until the last essay is read, since that may be a copy of the first."""
    names: list[str] = []
    labels: list[str] = []
    prompts: set[str | None] = set()
    with scratch_space(), tempfile.SpooledTemporaryFile(_IN_MEMORY) as waiting:

        def texts() -> Iterator[tuple[str, str | None]]:
            for essay in essays:
                text = essay.scored_text(model.method.for_answers)  # first, so that its parts are kept too
                pickle.dump(essay, waiting)
                names.append(given_id(essay))
                labels.append(essay.label if essay.pupil else names[-1])
                prompts.add(essay.prompt or prompt)
                yield text, essay.prompt or prompt

        assessments = assess(model, texts(), explain, jobs, names, stock, labels)
        first = list(islice(assessments, 1))  # by when all the essays have been read
        if None in prompts and len(model.by_prompt) > 1:
            _log.warning(Message("scores.no_prompt"))
        waiting.seek(0)
        for assessment in chain(first, assessments):
            essay = pickle.load(waiting)
            if essay.problem:
                _log.warning(Message("scores.unread", place=essay.place, cause=essay.problem))
                assessment = Assessment({}, [flag("unreadable", cause=essay.problem)])
            yield Script(essay, in_whole_text(assessment, essay), _mark(model, essay, mark_column))


def in_whole_text(assessment: Assessment, essay: Essay) -> Assessment:
    """Only the body is scored, so its spans count from there."""
    assessment.spans = {
        code: [(essay.parts.body.start + start, essay.parts.body.start + end) for start, end in spans]
        for code, spans in assessment.spans.items()
    }
    return assessment


def _mark(model: Model, essay: Essay, column: str | None) -> float | None:
    trait, scale = next(iter(model.scales.items()))
    if (cell := own_mark(essay.cells, column, trait, scale.grades)) is None:
        return None
    try:
        return _parsed(cell, scale.grades)
    except ClsiError:
        _log.warning(Message("own_marks.unread", place=essay.place, cell=shorten(cell)))
        return math.nan


@functools.lru_cache(1024)
def _parsed(cell: str, grades: tuple[str, ...]) -> float:
    (value,), found = parse_marks([cell], grades or None)
    if found != grades and not math.isnan(value):
        raise ClsiError(cell)
    return float(value)
