"""What is most worth mending, from the edits that are sure."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clsi.feedback.comments.voice import Said, Voice
from clsi.feedback.prose import Prose
from clsi.feedback.results import Edit
from clsi.messages import translated

SURE = 0.8  # the least confidence of an edit that a comment may rest on
_SURE_ALONE = 0.9  # and of a wrong character that no word vouches for, as 的 or a name's

# What one error of each topic weighs. Each further one adds half of that.
_WEIGHTS = {
    "sentence": 3.0,
    "run_on": 2.5,
    "character": 2.0,
    "particle": 1.8,
    "quotes": 1.2,
    "punctuation": 1.0,
}
_GRAMMAR = 2.2
_PARTICLES = ("的", "地", "得")
_RUN_ON_COMMAS = 8
_LONGEST_CONTEXT, _SIDE = 22, 8  # characters
_WORD = re.compile("“([^“”]{2,4})”")


class Mend(NamedTuple):
    topic: str  # `comment.practise_` and this is the key of its next step
    said: Said
    times: int


class _Placed(NamedTuple):
    edit: Edit
    start: int
    end: int


def mends(voice: Voice, edits: Sequence[Edit]) -> Iterator[Mend]:
    """One for each topic, the weightiest first, with its surest example."""
    prose = voice.prose
    topics = defaultdict[str, list[_Placed]](list)
    for edit in sorted(edits, key=lambda edit: (-edit.confidence, edit.start)):
        if edit.confidence >= SURE and prose.offsets[0] <= edit.start <= prose.offsets[-1] + 1:
            placed = _Placed(edit, *prose.places(edit.start, edit.end))
            if (topic := _topic(prose, placed)) and _is_sure(voice, placed, topic, edits):
                topics[topic].append(placed)
    for topic in sorted(topics, key=lambda name: -_WEIGHTS.get(name, _GRAMMAR) * (1 + len(topics[name]))):
        own = topics[topic]
        if topic == "character":
            said = _characters(voice, own, edits)
        elif topic in ("run_on", "quotes"):
            said = _punctuation(voice, topic, own[0])
        else:
            said = voice.say(f"comment.mend_{topic}", example=_example(voice, own[0]))
        yield Mend(topic, said, len(own))


def _is_sure(voice: Voice, placed: _Placed, topic: str, edits: Sequence[Edit]) -> bool:
    if placed.edit.type != "character" or placed.edit.confidence >= _SURE_ALONE:
        return True
    return topic == "character" and _misspelt(voice, placed, edits) is not None


def _topic(prose: Prose, placed: _Placed) -> str | None:
    """None where a comment could only say that something seems wrong."""
    edit, start, end = placed
    found = prose.text[start:end]
    if edit.type == "character":
        return "particle" if found in _PARTICLES and edit.suggested in _PARTICLES else "character"
    if edit.type == "punctuation" and edit.suggested is None:
        if found == "，" and prose.text.count("，", *prose.sentence(start)) >= _RUN_ON_COMMAS:
            return "run_on"
        if found in ('"', "'"):
            return "quotes"
    if edit.suggested is None and edit.confidence < 1 and edit.type not in ("sentence", "punctuation"):
        return None
    return edit.type


def _characters(voice: Voice, own: list[_Placed], edits: Sequence[Edit]) -> Said:
    """Whole words make the best examples."""
    examples = {said: None for placed in own[:4] if (said := _misspelt(voice, placed, edits))}
    if len(examples) < 2:
        examples |= {_example(voice, p): None for p in own[:2] if not _misspelt(voice, p, edits)}
    first, *others = examples
    if others:
        return voice.say("comment.mend_characters", first=first, second=others[0])
    return voice.say("comment.mend_character", example=first)


def _misspelt(voice: Voice, placed: _Placed, edits: Sequence[Edit]) -> Said | None:
    """The word that the edit's message quotes, if that is what the corrected text spells here."""
    edit, given = placed.edit, voice.prose.given
    quoted = _WORD.search(translated(edit.message, "zh"))
    if not quoted or not edit.suggested or len(edit.suggested) != edit.end - edit.start:
        return None
    word, fixes = (
        quoted[1],
        {e.start: e.suggested for e in edits if e.type == "character" and e.confidence >= SURE},
    )
    for start in range(max(edit.end - len(word), 0), edit.start + 1):
        written = given[start : start + len(word)]
        if "".join(fixes.get(offset) or char for offset, char in enumerate(written, start)) == word:
            return voice.say("comment.misspelt", found=written, suggested=word)
    return None


def _example(voice: Voice, placed: _Placed) -> Said:
    (edit, start, end), prose = placed, voice.prose
    first, last = _context(prose, start, end)
    quote, fix = prose.quote(first, last), " ".join((edit.suggested or "").split())
    if edit.suggested is None or edit.type in ("sentence", "punctuation") or end - start > _LONGEST_CONTEXT:
        return voice.say("comment.explained", quote=quote, reason=voice.reason(edit.message))
    if start == end:
        mended = (
            (prose.quote(first, start) if first < start else "")
            + fix
            + (prose.quote(start, last) if start < last else "")
        )
        return voice.say("comment.insert", quote=quote, suggested=fix, mended=mended)
    found = prose.quote(start, end)
    if not fix:
        return voice.say("comment.delete", quote=quote, found=found)
    if found == quote:
        return voice.say("comment.replace_all", found=found, suggested=fix)
    key = "comment.respell" if edit.type == "character" else "comment.replace"
    return voice.say(key, quote=quote, found=found, suggested=fix)


def _context(prose: Prose, start: int, end: int) -> tuple[int, int]:
    """The clause around these places, or as much of it as is brief and has their words only once."""
    text = prose.text
    end = min(end, start + 2 * _LONGEST_CONTEXT)
    if start == end and start and (start == len(text) or not text[start].isalnum()):
        start -= 1  # an insertion at the end of a clause
    first, last = prose.clause(start, max(end, start + 1))
    if last - first > _LONGEST_CONTEXT:
        first, last = max(first, start - _SIDE), min(last, end + _SIDE)
    if start < end and (again := text.rfind(text[start:end], first, start - 1)) >= 0 and start:
        first = again + end - start
    if start < end and (again := text.find(text[start:end], end + 1, last)) >= 0:
        last = again
    return first, last


def opening(prose: Prose, start: int, end: int) -> str:
    """Enough of the first words of a sentence to find it by."""
    while start < end - 1 and not prose.text[start].isalnum():
        start += 1
    last = prose.clause(start, min(start + 5, end))[1]
    return prose.quote(start, last if last - start <= _LONGEST_CONTEXT else start + _SIDE)


def _punctuation(voice: Voice, topic: str, placed: _Placed) -> Said:
    prose, place = voice.prose, placed.start
    start, end = prose.sentence(place)
    if topic == "run_on":
        return voice.say(
            "comment.mend_run_on", quote=opening(prose, start, end), commas=prose.text.count("，", start, end)
        )
    if place + 1 < end and prose.text[place + 1].isalnum():
        start = place
    return voice.say("comment.mend_quotes", quote=opening(prose, start, end))
