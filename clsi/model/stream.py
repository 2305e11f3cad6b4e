"""Scoring a stream of essays."""

import logging
import pickle
import tempfile
from collections.abc import Iterable, Iterator

from clsi.files.essays import Essay
from clsi.messages import Message
from clsi.model.model import Model
from clsi.scales.results import Assessment, flag

_log = logging.getLogger(__name__)
_IN_MEMORY = 50_000_000  # bytes of essays; more wait in a private temporary file


def score_essays(
    model: Model, essays: Iterable[Essay], prompt: str | None, explain: bool, jobs: int
) -> Iterator[tuple[Essay, Assessment]]:
    """No result is final until the last essay is read, since that may be a copy of the first."""
    names: list[str] = []
    prompts: set[str | None] = set()
    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as waiting:

        def texts() -> Iterator[tuple[str, str | None]]:
            for essay in essays:
                pickle.dump(essay, waiting)
                names.append(essay.id)
                prompts.add(essay.prompt or prompt)
                yield essay.scored_text(model.method.for_answers), essay.prompt or prompt

        assessments = model.assess(texts(), explain, jobs, names)
        if None in prompts and len(model.by_prompt) > 1:
            _log.warning(Message("scores.no_prompt"))
        waiting.seek(0)
        for assessment in assessments:
            essay = pickle.load(waiting)
            if essay.problem:
                _log.warning(Message("scores.unread", place=essay.place, cause=essay.problem))
                assessment = Assessment({}, [flag("unreadable", cause=essay.problem)])
            yield essay, assessment
