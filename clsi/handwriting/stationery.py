"""What is printed on exercise books and answer sheets, known by its words."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from clsi.handwriting.readings import Glyph, WrittenLine
from clsi.text.traditional import simplify

_FIELDS = (
    "姓名|班级|班别|学号|座号|考号|考生号|准考证号?|学校|年级|日期|得分|评分|分数|评卷人|指导老师|家长签字"
    "|No|Date|Name|Class"
)
_PRINTED = re.compile(
    rf"(?:{_FIELDS})(?:[：.]|$|.{{0,8}}(?:{_FIELDS}))|^(?:姓名|班级|学号|座号)[^，。]{{0,8}}$"
    r"|第\d+页.?共\d+页|^[^一-鿿]*(?:第.{0,3}页|共.{0,3}页|[年月日第页]+|\d+字)[^一-鿿]*(?:[第共].{0,3}页.?)?$"
    r"|(?:答题[卡纸卷区]|作答区|试卷|稿纸|作文[纸本簿]|全卷完)[^，。]{0,14}$|答题区域|答案无效|[装密][订封]线|请勿|不[得要准]在?.{0,5}答题"
    r"|不少于\d+字|\d+字(?:以[上内]|左右)|（\d+分）|^要求：|文体不限|不得抄袭|^\d+.{0,3}(?:写作|作文)|^(?:作文)?题目：?$"
)
_TASK = re.compile(  # a sentence that sets it
    r"(?<![^。！？”）])(?:请[^。！？]{0,50}(?:为(?:题|话题|标题)|写一篇|补充完整)"
    r"|(?:写作)?(?:要求|注意)：[^。]{0,50}(?:\d字|文体|立意|抄袭|真情|真实|书写))"
)
_COMMENT = re.compile("[^一-鿿]?(?:教师|老师|家长)?(?:评语|点评|总评|批语)(?:：(?![“「])|$)")
_LONGEST_TASK = 14  # lines
_TITLE_LABEL = re.compile(".*(?:题目|标题)：?")
_LONGEST_TITLE = 16


def is_stationery(text: str) -> bool:
    return bool(_PRINTED.search(simplify(text, False)))


def is_prose(text: str) -> bool:
    return len(re.findall("[一-鿿]", text)) > max(1, len(text) / 2) and not is_stationery(text)


def task_length(lines: Sequence[str]) -> int:
    """How many lines at the top of a page are the task: its reading matter, and the sentences that set it."""
    lines = [simplify(line, False) for line in lines[:_LONGEST_TASK]]
    ends = list(accumulate(map(len, lines)))
    text = "".join(lines)
    if not (found := list(_TASK.finditer(text))):
        return 0
    last, stop = (bisect_left(ends, end) for end in (found[-1].end(), text.find("。", found[-1].end()) + 1))
    return 1 + (stop if last < stop <= last + 2 and text[: ends[stop]].endswith("。") else last)


def essay_length(lines: Sequence[str]) -> int:
    """How many lines come before a teacher's comment, which is known by its label."""
    return next((at for at, line in enumerate(lines) if _COMMENT.match(simplify(line, False))), len(lines))


def title_in(line: WrittenLine, may_be_bare: bool) -> list[Glyph]:
    """The title on a line above a grid: after its label or, where one `may_be_bare`, the whole line."""
    glyphs = [glyph for glyph in line.glyphs if glyph.best]
    label = _TITLE_LABEL.search(simplify(line.text, False))
    start = label.end() if label else 0
    words = line.text[start:]
    is_title = re.search("[一-鿿]", words) and len(words) <= _LONGEST_TITLE and not is_stationery(words)
    return glyphs[start:] if is_title and (label or may_be_bare) else []
