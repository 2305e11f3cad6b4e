"""What is good: a sentence for each kind of praise."""

import re
from collections.abc import Iterator, Mapping

from clsi.feedback.comments.voice import Said, Voice
from clsi.feedback.praise import idioms
from clsi.feedback.praise.similes import is_sure
from clsi.feedback.results import Praise

_LONGEST_QUOTE = 44  # characters; of a longer passage, the opening is quoted
_INNER_PAUSE = re.compile("[，；。！？]")


def merits(voice: Voice, places: Mapping[Praise, tuple[int, int]]) -> Iterator[Said]:
    """The weightiest first. A simile must be a sure one to be spoken of."""
    for kind in ("parallelism", "simile", "quotation"):
        own = [span for one, span in places.items() if one.kind == kind]
        if kind == "simile":
            own = [span for span in own if is_sure(voice.prose, *span)]
        if own:
            start, end = min(own, key=lambda span: span[1] - span[0] > _LONGEST_QUOTE)
            yield voice.say(f"comment.{kind}", passage=_passage(voice, start, end))
    if own := [span for one, span in places.items() if one.kind == "idiom"]:
        yield on_idioms(voice, own[:2])


def _passage(voice: Voice, start: int, end: int) -> Said:
    prose = voice.prose
    while end - start > 1 and prose.text[end - 1] in "，。；：！…":
        end -= 1
    if end - start <= _LONGEST_QUOTE:
        return voice.listed([prose.quote(start, end)])
    pause = _INNER_PAUSE.search(prose.text, start + 8, start + _LONGEST_QUOTE)
    return voice.say("comment.opening", quote=prose.quote(start, pause.start() if pause else start + 12))


def on_idioms(voice: Voice, spans: list[tuple[int, int]]) -> Said:
    prose = voice.prose
    subjects = {idioms.subjects().get(prose.text[start:end], "other") for start, end in spans}
    subject = subjects.pop() if len(subjects) == 1 else "other"
    if subject == "manner" and not all(prose.text.startswith(("地", "的"), end) for _, end in spans):
        subject = "other"  # it describes no action
    return voice.say(f"comment.idiom_{subject}", words=voice.listed([prose.quote(*span) for span in spans]))
