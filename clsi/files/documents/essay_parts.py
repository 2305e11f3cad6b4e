"""An essay's body, told apart from the title and the names above it and a teacher's comment below.

A line in doubt stays in the body.
"""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from clsi.files.documents.bylines import is_byline, is_detail, is_name
from clsi.text.spans import Span

_LONGEST_TITLE = 30
_LONGEST_BARE_TITLE = 18  # with nothing but its shape to show that it is one
_LONGEST_CLAUSES = 8  # of such a title with a comma in it
_MOST_HEAD_LINES = 8
_SHORTEST_ESSAY = 60  # characters, for a file to be split into several

_INDENT = " \t\u3000\xa0"
_HAN = "[一-鿿]"
_STOP = "[。！？!?…]|[一-鿿][.．]"
_ENDS_SENTENCE = '[。！？!?….．：:；;”」』"）)～~]$'
_DECLARED_TITLE = r"(?:作文)?(?:[题題] ?目|[标標] ?[题題])\s*[:：\t][^。]+|《[^《》]+》|#{1,3} [^。]+"
_UNFINISHED = "[。；;]|[，,、：:.．…—-]$|[题題][记記]"
_NO_BARE_TITLE = (
    "[！？!?：:…]|[，,].*[，,]|^[—―－(（-]"
    r"|^[\d一][、.．]|^第一[天章节節幕]"  # a section
    r"|[\d一二三四五六七八九十][月/／][\d一二三四五六七八九十]|^\d+年$|星期.$"  # a diary
    "|^(?:[亲親敬][爱愛]|尊敬|各位|嗨|哈[喽囉啰]|恭喜)|(?:[你您妳][们們]?|大家|[师師们們]|[早晚]上|[上中下]午)好"
    "|^.{0,3}(?:先生|小姐|女士)$|^.?老[师師]$|[学學师師友][们們]$"  # a letter, or a speech
    "|^(?:[今昨前那][天年晚]|有一[天次]|[记記]得|[从從]前|我叫|我是.*班)"  # a sentence
    "|[了吧呢啊呀吗嗎啦说說]$|[说說问問]道$"
)
_LIKE_A_SENTENCE = (  # 时间过得真快, 我有一个好妈妈, 人生就像一场旅行
    "^(?!如果|假如).*(?:.是|[很又都也挺像]|[总總还還已曾]|太[^阳陽空]|真[快好美]|非常|正在|如同|好比|[没沒]有|有[一许許很]|.似.+如.)"
    "|^(?!.*的[^的]{1,5}$)(?:.+[着著得].|[我他她][们們]?(?![们們的最和与與眼心爱愛学學]))"
    "|^[^，,]*[了时時后後里裡上中天晨午晚末][，,]|^(?:每[个個当當天次]|在.*[，,]|[俗常][话話言]|人[们們]|大家|一[提说說想])"
    "|[叮滴啦啪咚轰轟隆哗嘩铃鈴嗒]{2}"  # a sound
)
_ADDRESSEE = "^[给給致收]|(?:老[师師]|同[学學]|朋友)$"
_GREETS = "[你您妳]|大家好|好久不[见見]|[谢謝]{2}|恭喜|[对對]不起|^我[是叫]"
_BODY_LABEL = "正文|作文(?:[内內]容|正文)?|[内內]容"
_DASH = "[—―－-]{2}"
_SUBTITLE = "[—―－-]{2}(?:[记記读讀观觀致给給]|[写寫][给給在]|《)[^。]+"
_COMMENT = (
    r"[【\[（(]?(?:(?:[老教][师師]|名师|[专專]家)?(?:[评評][语語]|[点點总總简簡][评評]|批[语語]|[评評]析)"
    r"|[老教][师師][评評][价價]|[师師][评評])\s*(?:[】\]）):：\t]|$)"
)
_LEADS_TO_A_COMMENT = (
    "[：:]$|[红紅][字笔筆]|[写寫][着著道]|[评評批][语語]|作文本|[一几幾两兩]行.?字|[发發]了?下[来來]"
)
_SPEAKS_OF_THE_ESSAY = (
    "[你您妳]|作者|[本全此该該]文|文[章中笔筆字]|[习習]作|[这這]篇|[语語][言句]|[结結][构構尾]|[开開][头頭篇]|描[写寫]|[叙敘][事述]"
    "|中心|立意|主[题題旨]|[选選]材|[内內]容|[细細][节節]|情感|感情|[详詳]略|段落|字[迹跡数數]|[错錯][别別]?字|[标標][点點]|[书書][写寫]"
    "|希望|[继繼][续續]|加油|努力|注意|建[议議]|不足|[优優缺][点點]|再接再"
)
_MARK = r"[【（(]?(?:得分|[评評]分|分[数數]|成[绩績]|等[级級第])[】:：]\s*[\d.A-F优優良中差/+分-]{1,8}[）)]?"


class Parts(NamedTuple):
    """The body is one unbroken span: all of the text, if there is no other part."""

    body: Span
    title: Span | None = None
    bylines: tuple[Span, ...] = ()  # the lines with the name, class or school
    comment: Span | None = None  # a teacher's


def find_parts(text: str, known_titles: Collection[str] = ()) -> Parts:
    """A first line that is one of `known_titles` is the title, whatever its shape."""
    spans = _line_spans(text)
    lines = [span.of(text) for span in spans]
    first, titles = _head(lines, [*known_titles, *_set_off(text, spans)])
    comment = first + _comment_start(lines[first:])
    last = comment
    while last > first + 1 and is_byline(lines[last - 1]):
        last -= 1
    start = len(text[: spans[first].start].rstrip(_INDENT)) if first else 0
    return Parts(
        Span(start, spans[last - 1].end if last < len(lines) else len(text)),
        Span(spans[titles[0]].start, spans[titles[-1]].end) if titles else None,
        tuple(spans[line] for line in (*range(first), *range(last, comment)) if line not in titles),
        Span(spans[comment].start, spans[-1].end) if comment < len(lines) else None,
    )


def split_essays(text: str) -> list[str]:
    """The essays of a file in which each has its writer's name above it, or each below it. Else, the text."""
    spans = _line_spans(text)
    lines = [span.of(text) for span in spans]
    starts, line = [], 0
    while line < len(lines):
        size, titles = _head(lines[line : line + _MOST_HEAD_LINES + 2])
        if size > len(titles):
            starts.append(line)
        line += size or 1
    if not starts or sum(map(len, lines[: starts[0]])) >= _SHORTEST_ESSAY:
        signed = [number for number, line in enumerate(lines) if is_byline(line)]
        if len(lines) - 1 in signed:
            starts = [0, *(number + 1 for number in signed[:-1] if number + 1 not in signed)]
        else:
            starts = []
    cuts = [0, *(len(text[: spans[line].start].rstrip(_INDENT)) for line in starts[1:]), len(text)]
    essays = [text[start:end] for start, end in pairwise(cuts)]
    writers = {tuple(span.of(essay) for span in find_parts(essay).bylines) for essay in essays}
    return essays if len(writers) > 1 and min(map(len, essays)) >= _SHORTEST_ESSAY else [text]


def may_be_several(text: str) -> bool:
    """Whether it is all long passages, each under a bare name or a title, and has no one writer's name.

    An essay in sections starts otherwise: with its own title, and then at most a short opening.
    """
    lines = [span.of(text) for span in _line_spans(text)]
    if sum(map(is_byline, lines)) == 1:
        return False
    named = [n for n, line in enumerate(lines) if is_name(line.partition("\t")[0]) or is_byline(line)]
    titled = [
        n
        for n, line in enumerate(lines[:-1])
        if _is_declared(line) or _is_bare_title(line, lines[n + 1 : n + 4])
    ]

    def are_essays(heads: list[int], shortest: int) -> bool:
        sizes = [sum(map(len, lines[start:end])) for start, end in pairwise([*heads, len(lines)])]
        return len(heads) > 1 and heads[0] == 0 and min(sizes) >= shortest

    return are_essays(named, 2 * _SHORTEST_ESSAY) or are_essays(titled, 3 * _SHORTEST_ESSAY)


def _is_declared(line: str) -> bool:
    return len(line) <= _LONGEST_TITLE and bool(re.fullmatch(_DECLARED_TITLE, line))


def _line_spans(text: str) -> list[Span]:
    """The lines that are not blank, without the space around them."""
    spans, start = [], 0
    for line in text.splitlines(keepends=True):
        if words := line.strip():
            end = start + len(line.rstrip())
            spans.append(Span(end - len(words), end))
        start += len(line)
    return spans


def _set_off(text: str, spans: Sequence[Span]) -> list[str]:
    """The first line, if it is centred with spaces, or is the only one with an empty line under it."""
    if len(spans) < 2 or re.search(f"{_UNFINISHED}|[：:]|{_GREETS}", first := spans[0].of(text)):
        return []
    gaps = [text[: spans[0].start], *(text[above.end : below.start] for above, below in pairwise(spans))]
    indents = [len(re.split("[\r\n]", gap)[-1].replace("\u3000", "  ").expandtabs(4)) for gap in gaps]
    spaced = [len((gap + ".").splitlines()) > 2 for gap in gaps[1:]]
    apart = len(spaced) > 1 and spaced[0] and not any(spaced[1:]) and not re.search(_NO_BARE_TITLE, first)
    centred = indents[0] >= max(indents[1:]) + 6 and len(first) <= _LONGEST_BARE_TITLE
    return [first] if centred or (apart and _is_short(first)) else []


def _head(lines: Sequence[str], known_titles: Collection[str] = ()) -> tuple[int, list[int]]:
    """How many lines stand above the body, and which of them are the title."""

    def declared(line: str) -> bool:
        return (line in known_titles and len(line) <= _LONGEST_TITLE) or _is_declared(line)

    top = lines[: min(_MOST_HEAD_LINES, len(lines) - 1)]
    fitting = (declared(line) or _could_be_title(line) or is_byline(line) for line in top)
    short = len(list(takewhile(bool, fitting)))
    signed = [number for number in range(short) if is_byline(lines[number])]
    size = signed[-1] + 1 if signed else 0
    while signed and size < short and is_detail(lines[size]) and not is_name(lines[size]):
        size += 1
    if not size and short > 1 and is_name(lines[0]) and not is_name(lines[1]):
        signed = [0] if declared(lines[1]) or _is_bare_title(lines[1], lines[2:]) else []
        size = len(signed)
    above = [n for n in range(size) if n not in signed and (is_name(lines[n]) or not is_detail(lines[n]))]
    if size < short and (
        declared(lines[size]) or (not above and _is_bare_title(lines[size], lines[size + 1 :]))
    ):
        above.append(size)
        size += 1
    # The last is the title: before it stands the exam's name.
    titles = [line for line in above if not re.fullmatch(_SUBTITLE, lines[line])][-1:]
    if titles and titles[0] + 1 < short and re.fullmatch(_SUBTITLE, lines[titles[0] + 1]):
        titles.append(titles[0] + 1)
        size = max(size, titles[-1] + 1)
    if titles and not signed and size < short and _is_writer(lines[size], lines[size + 1]):
        size += 1
    if size and size < short and re.fullmatch(_BODY_LABEL, lines[size]):
        size += 1
    return size, titles


def _could_be_title(line: str) -> bool:
    return len(line) <= _LONGEST_TITLE and not re.search(_UNFINISHED, line)


def _is_writer(line: str, following: str) -> bool:
    return is_name(line) and not re.search(_GREETS, following[:20])


def _is_short(line: str) -> bool:
    return len(line) <= (_LONGEST_CLAUSES if re.search("[，, 　]", line) else _LONGEST_BARE_TITLE)


def _is_bare_title(line: str, rest: Sequence[str]) -> bool:
    """A short line that is no sentence or greeting, above a paragraph, in a text that has its full stops."""
    if not _is_short(line) or not re.search(_HAN, line):
        return False
    if any(re.search(pattern, line) for pattern in (_UNFINISHED, _NO_BARE_TITLE, _LIKE_A_SENTENCE)):
        return False
    if len(rest) > 1 and (re.fullmatch(_SUBTITLE, rest[0]) or _is_writer(rest[0], rest[1])):
        rest = rest[1:]
    following = rest[0]
    addressee = len(line) <= 3 or is_name(line[-3:]) or re.search(_ADDRESSEE, line)
    if re.match(_DASH, following) or (addressee and re.search(_GREETS, following[:30])):
        return False
    if len(following) > 2 * _LONGEST_TITLE:
        return bool(re.search(_STOP, following))
    # The lines of a poem, or of wrapped prose, end anywhere.
    ended = [bool(re.search(_ENDS_SENTENCE, other)) for other in rest[:3]]
    return ended[0] and 2 * sum(ended) > len(ended) and any(re.search(_STOP, other) for other in rest)


def _comment_start(lines: Sequence[str]) -> int:
    """A comment is headed as one, is no part of the story, and is not most of the text."""
    for number in range(1, len(lines)):
        marked = re.fullmatch(_MARK, lines[number]) and (
            number + 1 == len(lines) or re.match(_COMMENT, lines[number + 1])
        )
        if not marked and not re.match(_COMMENT, lines[number]):
            continue
        last_sentence = re.split("[。！？](?=.)", lines[number - 1])[-1]
        short = number + 2 >= len(lines) or sum(map(len, lines[number:])) < sum(map(len, lines[:number]))
        if short and not re.search(_LEADS_TO_A_COMMENT, last_sentence) and _are_the_teachers(lines[number:]):
            return number
    return len(lines)


def _are_the_teachers(lines: Sequence[str]) -> bool:
    """Whether the story does not go on: nobody says 我 but to the pupil, and each line is about the essay."""
    for above, line in pairwise(["", *lines]):
        if (
            re.fullmatch(_MARK, line)
            or is_byline(line)
            or is_detail(line)
            or re.fullmatch(".{1,3}老[师師]", line)
        ):
            continue
        unquoted = re.sub('“.*?”|「.*?」|《.*?》|".*?"', "", line)
        if any(
            "我" in one and not re.search("[你您妳]|作者|文章|本文", one)
            for one in re.split("[。！？]", unquoted)
        ):
            return False
        is_headed = (
            re.match(_COMMENT, line) or re.fullmatch(_COMMENT, above) or re.match(r"[(（]?\d[.、)）]", line)
        )
        if not is_headed and len(line) > 6 and not re.search(_SPEAKS_OF_THE_ESSAY, unquoted):
            return False
    return True
