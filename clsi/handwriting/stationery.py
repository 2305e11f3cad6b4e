"""What is printed on exercise books and answer sheets, known by its words."""

import re

from clsi.handwriting.readings import Glyph, WrittenLine
from clsi.text.traditional import simplify

_FIELDS = (
    "姓名|班级|班别|学号|座号|考号|考生号|准考证号?|学校|年级|日期|得分|评分|分数|评卷人|指导老师|家长签字"
    "|No|Date|Name|Class"
)
_PRINTED = re.compile(
    rf"(?:{_FIELDS})(?:[：.]|$|.{{0,8}}(?:{_FIELDS}))|^(?:姓名|班级|学号|座号)[^，。]{{0,8}}$"
    r"|^[^一-鿿]*(?:第.{0,3}页|共.{0,3}页|[年月日第页]+|\d+字)[^一-鿿]*(?:[第共].{0,3}页.?)?$"
    r"|(?:答题[卡纸卷区]|作答区|试卷|稿纸|作文[纸本簿]|全卷完)[^，。]{0,14}$|答题区域|答案无效|[装密][订封]线|请勿|不[得要准]在?.{0,5}答题"
    r"|不少于\d+字|\d+字(?:以[上内]|左右)|（\d+分）|^要求：|文体不限|不得抄袭|^\d+.{0,3}(?:写作|作文)|^(?:作文)?题目：?$"
)
_TITLE_LABEL = re.compile(".*(?:题目|标题)：?")
_LONGEST_TITLE = 16


def is_stationery(text: str) -> bool:
    return bool(_PRINTED.search(simplify(text, False)))


def title_in(line: WrittenLine, may_be_bare: bool) -> list[Glyph]:
    """The title on a line above a grid: after its label or, where one `may_be_bare`, the whole line."""
    glyphs = [glyph for glyph in line.glyphs if glyph.best]
    label = _TITLE_LABEL.search(simplify(line.text, False))
    start = label.end() if label else 0
    words = line.text[start:]
    is_title = re.search("[一-鿿]", words) and len(words) <= _LONGEST_TITLE and not is_stationery(words)
    return glyphs[start:] if is_title and (label or may_be_bare) else []
