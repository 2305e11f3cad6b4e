"""The way of a class's essays: scored or only flagged, then checked, then given a drafted comment.

Each step takes scripts and gives them back fuller. The commands, the pages and the service run the steps that
they need, in this order.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee

from clsi.feedback.checker import Checker, Feedback
from clsi.feedback.results import Edit
from clsi.files.essays.essay import Essay
from clsi.marking.comments import drafted
from clsi.marking.findings import CORRECTION, Finding
from clsi.marking.misreading import is_plainly_written, may_be_misread, needs_a_look, reading_flags
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.progress import progress
from clsi.scales.results import Assessment
from clsi.wfst.transducer import Wfst

_log = logging.getLogger(__name__)


def flagged(wfst: Wfst, scripts: Sequence[Script]) -> list[Script]:
    """Where there is no model to score them: with the flags that a class earns against itself."""
    from clsi.marking.scoring import in_whole_text
    from clsi.model.setup import open_analyser
    from clsi.model.unmarked import flags_alone
    from clsi.scales.settings import Settings

    analyser, essays = open_analyser(Settings(), wfst, None), [script.essay for script in scripts]
    assert analyser
    bodies, prompts, labels = ([getattr(one, name) for one in essays] for name in ("body", "prompt", "label"))
    return [
        replace(script, assessment=Assessment({}, reading_flags(script.essay)))
        if script.essay.doubts
        else script
        if script.essay.problem
        else replace(script, assessment=in_whole_text(found, script.essay))
        for script, found in zip(scripts, flags_alone(analyser, bodies, prompts, labels), strict=True)
    ]


def checked(checker: Checker, scripts: Iterable[Script]) -> Iterator[Script]:
    """With findings and a drafted comment. They are one class: what they share earns no praise."""
    if reader := checker.reader:
        scripts = list(scripts)
        reader.brief((script.essay.pupil for script in scripts), checker.writers)
    scripts, ahead = tee(scripts)
    pairs = zip(scripts, checker.stream(one.essay for one in ahead), strict=True)
    for script, feedback in progress(pairs, Message("reader.commenting")) if reader else pairs:
        essay = script.essay
        if essay.problem and not script.flags:  # or scoring has said so
            _log.warning(Message("check.unread", place=essay.place, problem=essay.problem))
        if essay.problem or "illegible" in essay.doubts:
            yield script
        else:
            script = _with(script, feedback, checker.min_confidence)
            yield drafted(replace(script, content=reader.comment(essay) if reader else ""))


def _with(script: Script, feedback: Feedback, min_confidence: float) -> Script:
    essay = script.essay
    found = [Finding.of_edit(edit, needs_a_look(essay, edit, min_confidence)) for edit in feedback.edits]
    found += map(Finding.of_praise, feedback.praise)
    found += [Finding.of_edit(edit, tentative=True) for edit in feedback.doubtful]
    findings = [*script.findings, *(one for one in found if not may_be_misread(essay, one))]
    return replace(
        script,
        findings=[*findings, *new_findings(essay, findings, feedback.advice)],
        checked=True,
        awkward=[one for one in feedback.awkward if is_plainly_written(essay, one.start, one.end)],
        vocabulary=feedback.vocabulary,
        known_prose=feedback.prose,
    )


def new_findings(
    essay: Essay, findings: Sequence[Finding], advice: Sequence[Edit], tentative: bool = False
) -> list[Finding]:
    """The advice that touches none of the corrections. Two that touch may be one error, mended twice."""
    known = [one for one in findings if one.role == CORRECTION and (one.stands or tentative)]
    return [
        Finding.of_edit(edit, tentative)
        for edit in advice
        if is_plainly_written(essay, edit.start, edit.end)
        and not any(one.start <= edit.end and edit.start <= one.end for one in known)
    ]
