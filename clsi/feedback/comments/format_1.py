"""What comments once said, and no longer do.

A markbook of format 1 stored no drafts. So those of its finished essays are written once more as the teacher
read them, and then kept. Smaller differences are where a voice `is_format_1`.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from clsi.feedback.comments.mending import opening
from clsi.feedback.comments.merits import on_idioms
from clsi.feedback.comments.voice import Said, Voice
from clsi.feedback.praise import idioms
from clsi.feedback.prose import Prose, is_clear
from clsi.feedback.results import Edit
from clsi.text.characters import code_points

NOTICE = re.compile("请.{0,12}(?:联[系络]|电话|打给)|启事|通知|请假")
_TRY_FOCUS = "comment.try_focus"  # its key then, by which a wording is chosen


def lenient_voice(prose: Prose, edits: Sequence[Edit]) -> Voice:
    """It may praise a word in a faulty sentence, if its clause is sound."""
    return Voice(prose, [prose.clause(*prose.places(edit.start, edit.end)) for edit in edits], [], True)


def any_idioms(voice: Voice) -> Iterator[Said]:
    starts = idioms.idiom_starts(code_points(voice.prose.text))[:20]
    used = [(start, end) for start, end, _ in idioms.in_use(voice.prose, starts)]
    if spans := [span for span in used if is_clear(*span, voice.barred)][:2]:
        yield on_idioms(voice, spans)


def longest_paragraph(voice: Voice) -> Iterator[Said]:
    start, end = max(pairwise(voice.prose.paragraphs), key=lambda span: span[1] - span[0])
    if len(voice.prose.paragraphs) > 3 and end - start >= 130:
        yield voice.say(_TRY_FOCUS, quote=opening(voice.prose, start, end))
