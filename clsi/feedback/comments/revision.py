"""Next steps for any kind of essay: a letter's form, or a place to look at again."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from clsi.feedback.comments.habits import most_commas
from clsi.feedback.comments.mending import opening
from clsi.feedback.comments.voice import Said, Voice
from clsi.feedback.prose import Prose
from clsi.feedback.results import Edit

_SALUTATION = re.compile(
    r"\s*(?:[亲親尊敬][爱愛敬]的\w{1,8}|\w{2,6}(?=：\s*\n)|[\w，、：\s]{0,14}[你妳您]好[！。，？\s])"
)
_AUDIENCE = re.compile("们|大家|各位")
_ADDRESS, _ENDING = 14, 70  # characters
_SPOKEN_TO = re.compile("[你您]|谢谢")
_WISH = re.compile("祝|此致|敬礼|敬上|保重|愿你|愿您|希望[你您]|平安|健康|快乐")
NOTICE = re.compile("请.{0,12}(?:联[系络]|电话|打给)|启事|通知|请假|遗失|捡到")
_LIKELY = 0.6  # the confidence of an edit that is worth a second look
_LONGEST_CLAUSE = 20
_COUNTED = re.compile("[一这那][阵番声片场股个种段份]")  # so a noun follows: 一阵急促的敲门声
_SUBJECT = re.compile("[我他她它]们?(?!的)")
_SAME_START = 5  # sentences, and a third of them all
_LONG_SENTENCE, _MANY_COMMAS = 55, 6
_HALF_WIDTH = re.compile("[!?;](?<=[一-鿿].)")


def is_addressed(prose: Prose) -> bool:
    """Whether it opens as a letter, a note or a speech does."""
    return bool(_SALUTATION.match(prose.given, prose.offsets[0]))


def closing_wish(voice: Voice) -> Iterator[Said]:
    text = voice.prose.text
    to_one = is_addressed(voice.prose) and not _AUDIENCE.search(text, 0, _ADDRESS)
    is_notice = NOTICE.search(text) and not voice.is_format_1
    if to_one and _SPOKEN_TO.search(text) and not is_notice and not _WISH.search(text[-_ENDING:]):
        yield voice.say("comment.try_wish")


def second_looks(voice: Voice, edits: Sequence[Edit], topics: Sequence[str]) -> Iterator[Said]:
    """The most useful first. The comment already speaks of the `topics`."""
    if "particle" not in topics:
        yield from _doubtful_particle(voice, edits)
    yield from _same_starts(voice)
    prose = voice.prose
    if "run_on" not in topics and (span := most_commas(voice, _LONG_SENTENCE, _MANY_COMMAS)):
        yield voice.say("comment.try_breaking", quote=opening(prose, *span))
    if match := _HALF_WIDTH.search(prose.given, *prose.span(0, len(prose.text))):
        end = prose.places(*match.span())[1]
        if "?" not in prose.given[match.end() : match.end() + 1]:  # a run of them is text that was lost
            start = max(prose.clause(end - 2, end - 1)[0], end - 8)
            yield voice.say("comment.try_full_width", quote=prose.quote(start, end), mark=match[0])


def _doubtful_particle(voice: Voice, edits: Sequence[Edit]) -> Iterator[Said]:
    prose = voice.prose
    for edit in sorted(edits, key=lambda edit: -edit.confidence):
        start, end = prose.places(edit.start, edit.end)
        if edit.confidence >= _LIKELY and (prose.text[start:end], edit.suggested) == ("的", "地"):
            first, last = prose.clause(start, end)
            if _COUNTED.search(prose.text, first, start) and not voice.is_format_1:
                continue
            if last - first <= _LONGEST_CLAUSE and prose.text.count("的", first, last) == 1:
                yield voice.say("comment.try_particle", quote=prose.quote(first, last))
                return


def _same_starts(voice: Voice) -> Iterator[Said]:
    prose = voice.prose
    subjects = [
        match for start, _ in pairwise(prose.sentences) if (match := _SUBJECT.match(prose.text, start))
    ]
    for word, times in Counter(match[0] for match in subjects).most_common(1):
        if times >= max(_SAME_START, len(prose.sentences) / 3):
            span = next(match.span() for match in subjects if match[0] == word)
            yield voice.say("comment.try_openings", word=prose.quote(*span), times=times)
