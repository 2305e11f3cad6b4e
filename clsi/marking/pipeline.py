"""The way of a class's essays: scored or only flagged, then checked, then given a drafted comment.

Each step takes scripts and gives them back fuller. The commands, the pages and the service run the steps that
they need, in this order.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee

from clsi.feedback.checker import Checker
from clsi.marking.comments import drafted
from clsi.marking.findings import Finding
from clsi.marking.misreading import is_plainly_written, needs_a_look, reading_flags
from clsi.marking.script import Script
from clsi.messages import Message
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
    scripts, ahead = tee(scripts)
    for script, feedback in zip(scripts, checker.stream(one.essay for one in ahead), strict=True):
        if script.essay.problem:
            if not script.flags:  # or scoring has said so
                _log.warning(Message("check.unread", place=script.essay.place, problem=script.essay.problem))
            yield script
            continue
        if "illegible" in script.essay.doubts:
            yield script
            continue
        found = [Finding.of_edit(edit, needs_a_look(script.essay, edit)) for edit in feedback.edits]
        found += map(Finding.of_praise, feedback.praise)
        found += [Finding.of_edit(edit, tentative=True) for edit in feedback.doubtful]
        findings = [
            *script.findings,
            *(one for one in found if is_plainly_written(script.essay, one.start, one.end)),
        ]
        yield drafted(
            replace(
                script,
                findings=findings,
                checked=True,
                awkward=[
                    one for one in feedback.awkward if is_plainly_written(script.essay, one.start, one.end)
                ],
                vocabulary=feedback.vocabulary,
                known_prose=feedback.prose,
            )
        )
