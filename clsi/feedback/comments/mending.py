"""What is most worth mending, from the edits that are sure."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clsi.feedback.comments.voice import Said, Voice
from clsi.feedback.prose import UNQUOTABLE, Prose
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
    "slip": 1.5,
    "quotes": 1.2,
    "punctuation": 1.0,
}
_GRAMMAR = 2.2
_PARTICLES = ("的", "地", "得")
_RUN_ON_COMMAS = 8
_LONGEST_CONTEXT, _SIDE = 28, 12  # characters
_OPENING = re.compile(r"(?:\w{1,4}[，、])?(?:[\w《》]{3,22}(?![\w《》])|[\w《][\w《》]{2,9})")
_WORD = re.compile("“([^“”]{2,4})”")


class Mend(NamedTuple):
    topic: str  # `comment.practise_` and this is the key of its next step
    said: Said
    times: int


class _Placed(NamedTuple):
    edit: Edit
    start: int
    end: int
    word: tuple[str, str] | None  # around a wrong character: as it is written, and as it should be


def mends(voice: Voice, edits: Sequence[Edit]) -> Iterator[Mend]:
    """One for each topic, the weightiest first, with its surest example."""
    prose = voice.prose
    topics = defaultdict[str, list[_Placed]](list)
    sure = sorted((e for e in edits if e.confidence >= SURE), key=lambda e: (-e.confidence, e.start))
    fixes = {edit.start: edit.suggested for edit in sure if edit.type == "character" and edit.suggested}
    for edit in sure:
        if prose.offsets[0] <= edit.start <= prose.offsets[-1] + 1:
            word = _misspelt(prose.given, edit, fixes) if edit.type == "character" else None
            placed = _Placed(edit, *prose.places(edit.start, edit.end), word)
            if topic := _topic(voice, placed):
                topics[topic].append(placed)
    for topic in sorted(topics, key=lambda name: -_WEIGHTS.get(name, _GRAMMAR) * (1 + len(topics[name]))):
        own = topics[topic]
        if topic == "character":
            said = _characters(voice, own)
        elif topic == "slip":
            start, end = own[0].start, own[0].end
            said = voice.say(
                "comment.mend_slip",
                quote=prose.quote(*_context(prose, start, end)),
                found=prose.quote(start, end),
            )
        elif topic in ("run_on", "quotes"):
            said = _punctuation(voice, topic, own[0])
        else:
            said = voice.say(f"comment.mend_{topic}", example=_example(voice, own[0]))
        yield Mend(topic, said, len(own))


def _topic(voice: Voice, placed: _Placed) -> str | None:
    """None where a comment could only say that something may be wrong."""
    (edit, start, end, word), prose = placed, voice.prose
    found = prose.text[start:end]
    if edit.type == "character":
        particle = found in _PARTICLES and edit.suggested in _PARTICLES
        if edit.confidence < _SURE_ALONE and (particle or not word):
            return None
        return "particle" if particle and not word else "character"
    if edit.type == "punctuation" and not (voice.is_format_1 and edit.suggested is not None):
        breaks = found == "，" and edit.suggested in (None, "。")
        if breaks and prose.text.count("，", *prose.sentence(start)) >= _RUN_ON_COMMAS:
            return "run_on"
        if found in ('"', "'"):
            return "quotes"
    if (
        edit.suggested == ""
        and found.isalpha()
        and 2 * found in prose.text[max(2 * start - end, 0) : 2 * end - start]
    ):
        return "slip"
    if edit.suggested is None and edit.confidence < 1 and edit.type not in ("sentence", "punctuation"):
        return None
    return edit.type


def _characters(voice: Voice, own: list[_Placed]) -> Said:
    """Whole words make the best examples."""
    words = list(dict.fromkeys(placed.word for placed in own if placed.word))[:2]
    examples = [voice.say("comment.misspelt", found=found, suggested=word) for found, word in words]
    examples += [_example(voice, placed) for placed in own[:2] if not placed.word and len(examples) < 2][:1]
    if len(examples) > 1:
        return voice.say("comment.mend_characters", first=examples[0], second=examples[1])
    return voice.say("comment.mend_character", example=examples[0])


def _misspelt(given: str, edit: Edit, fixes: dict[int, str]) -> tuple[str, str] | None:
    """The word that the edit's message quotes, if that is what the text spells here with the `fixes`."""
    if quoted := _WORD.search(translated(edit.message, "zh")):
        word = quoted[1]
        for start in range(max(edit.end - len(word), 0), edit.start + 1):
            written = given[start : start + len(word)]
            if word[0] not in _PARTICLES and written != word == "".join(
                map(fixes.get, range(start, start + len(word)), written)
            ):
                return written, word
    return None


def _example(voice: Voice, placed: _Placed) -> Said:
    (edit, start, end, _), prose = placed, voice.prose
    first, last = _context(prose, start, end)
    quote, fix = prose.quote(first, last), " ".join((edit.suggested or "").split())
    explained = edit.type == "sentence" or (edit.type == "punctuation" and (start < end or voice.is_format_1))
    if edit.suggested is None or explained or end - start > _LONGEST_CONTEXT:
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
    unsure = [at for at in range(first, last) if prose.given[prose.offsets[at]] == UNQUOTABLE]
    return max([first, *(at + 1 for at in unsure if at < start)]), min(
        [last, *(at for at in unsure if at >= end)]
    )


def opening(prose: Prose, start: int, end: int) -> str:
    """Enough of the first words of a passage to find it by."""
    words = _OPENING.search(prose.text, start, end)
    return prose.quote(*words.span()) if words else prose.quote(start, end)


def _punctuation(voice: Voice, topic: str, placed: _Placed) -> Said:
    prose, place = voice.prose, placed.start
    if topic == "run_on":
        start, end = prose.sentence(place)
        commas = prose.text.count("，", start, end)
        return voice.say("comment.mend_run_on", quote=opening(prose, start, end), commas=commas)
    start = place
    if not prose.text[place + 1 : place + 2].isalnum():  # it closes: show the words before it
        while start and not prose.text[start].isalnum():
            start -= 1
        start = max(prose.clause(start, place)[0], place - _LONGEST_CONTEXT)
    return voice.say(
        "comment.mend_quotes", quote=opening(prose, start, min(place + _LONGEST_CONTEXT, len(prose.text)))
    )
