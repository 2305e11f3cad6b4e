"""What is no error, but can be counted and is worth mending."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from clsi.feedback.comments.mending import Mend, opening
from clsi.feedback.comments.voice import Said, Voice
from clsi.feedback.prose import is_clear

_LONG_PARAGRAPH = 380  # characters
_LONG_SENTENCE, _MANY_COMMAS = 70, 7
_REPEATED = 18  # characters of a sentence; a shorter one may be a refrain
_CRUTCHES = ("然后", "我觉得", "非常", "真的", "于是", "所以", "但是", "可是", "而且")
_OFTEN, _EVERY = 5, 110  # a word is overused from this many times, if it comes once in so many characters
_DOTS = re.compile(r"\.{3,}|·{3,}|。{3,}")
_OTHER_MARK = re.compile('[；："…。！？]')
_WESTERN_COMMA = re.compile(",(?<=[一-鿿],)")


def repeats(voice: Voice) -> Iterator[Mend]:
    """A sentence that comes again. The last is left out: an essay may well end as it began."""
    prose, seen = voice.prose, set()
    for start, end in pairwise(prose.sentences[:-1]):
        if end - start >= _REPEATED:
            if prose.text[start:end] in seen:
                yield Mend("repeat", voice.say("comment.mend_repeat", quote=opening(prose, start, end)), 1)
                return
            seen.add(prose.text[start:end])


def long_paragraph(voice: Voice, shortest: int) -> Iterator[Said]:
    prose = voice.prose
    start, end = max(pairwise(prose.paragraphs), key=lambda span: span[1] - span[0])
    if end - start >= shortest and prose.is_one_line(start, end):
        if len(prose.paragraphs) == 2:
            yield voice.say("comment.mend_one_paragraph")
        else:
            yield voice.say("comment.mend_paragraph", quote=opening(prose, start, end))


def crutch(voice: Voice, words: Iterable[str], fewest: float) -> Iterator[Said]:
    """The commonest of some words, if it comes so often."""
    text = voice.prose.text
    count, word = max((text.count(word), word) for word in words)
    if count >= fewest:
        place = text.index(word)
        yield voice.say("comment.mend_crutch", word=voice.prose.quote(place, place + len(word)), times=count)


def most_commas(voice: Voice, shortest: int, fewest: int) -> tuple[int, int] | None:
    """The long sentence that has most commas, and no other mark. One that is praised is passed over."""
    prose = voice.prose
    commas = {
        (start, end): prose.text.count("，", start, end)
        for start, end in pairwise(prose.sentences)
        if end - start >= shortest
        and not _OTHER_MARK.search(prose.text, start, end - 2)
        and is_clear(start, end, voice.praised)
        and prose.is_one_line(start, end)
    }
    return max(commas, key=commas.__getitem__) if max(commas.values(), default=0) >= fewest else None


def habits(voice: Voice) -> Iterator[Mend]:
    """The weightiest first."""
    prose, text = voice.prose, voice.prose.text
    yield from (Mend("paragraphs", said, 1) for said in long_paragraph(voice, _LONG_PARAGRAPH))
    yield from (
        Mend("variety", said, 1) for said in crutch(voice, _CRUTCHES, max(_OFTEN, len(text) / _EVERY))
    )
    if span := most_commas(voice, _LONG_SENTENCE, _MANY_COMMAS):
        said = voice.say("comment.mend_run_on", quote=opening(prose, *span), commas=text.count("，", *span))
        yield Mend("run_on", said, 1)
    if len(_WESTERN_COMMA.findall(prose.given, *prose.span(0, len(text)))) >= _OFTEN:
        yield Mend("punctuation", voice.say("comment.mend_western_commas"), 1)
    if dots := _DOTS.search(prose.given, *prose.span(0, len(text))):
        yield Mend("punctuation", voice.say("comment.mend_dots", quote=dots[0][:8]), 1)
