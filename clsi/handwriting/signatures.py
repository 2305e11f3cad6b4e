"""The name and number that a pupil has written on a sheet."""

import re
from collections.abc import Sequence

from clsi.files.documents.bylines import is_byline, is_name
from clsi.files.tables.pupils import Pupil
from clsi.handwriting.composing import is_title
from clsi.handwriting.readings import PageReading, WrittenLine
from clsi.text.traditional import simplify

_NEXT_FIELD = "班级|班别|学号|座号|考号|准考|学校|年级|日期|得分|分数|成绩|题目|指导|[^一-鿿]|$"
_NAME = re.compile(f"姓名[^一-鿿]{{0,2}}?((?:(?!{_NEXT_FIELD}).){{2,4}})")
_BARE = re.compile(r"(?:^|[班号）\d])(?![班号])([一-鿿]{2,4})[\dA-Za-z·—-]*$")
_NUMBER = re.compile(r"(?:学号|座号|考号|考生号|准考证号)\D?(\d+)")
_INSTRUCTION = re.compile("请|不得|填写|书写|务必")
_ANOTHERS = re.compile("老师|教师|家长|评卷")


def signature(reading: PageReading, pupils: Sequence[Pupil]) -> Pupil | None:
    """A language model is no help with a name, but a roster is."""
    ends = [line for line in (*reading.lines[:3], *reading.lines[-1:]) if is_byline(line.text)]
    ends += [
        line
        for line in (*reading.lines[:2], *reading.lines[-1:])
        if is_name(re.sub(r"^\d+[号號]", "", line.text)) and not _is_first_title(line, reading)
    ]
    lines = sorted([*reading.aside, *ends], key=lambda line: "姓名" not in line.text)
    number = next((found[1] for line in lines if (found := _NUMBER.search(simplify(line.text, False)))), "")
    for line in lines:
        text = simplify(line.text, False)
        field = _NAME.search(text)
        if field and (field[0][2] == "：" or is_name(field[1])) and not _INSTRUCTION.search(text):
            return Pupil(
                number,
                _listed(line, field.start(1), field.end(1), pupils) or line.text[slice(*field.span(1))],
            )
        bare = _BARE.search(text)
        if bare and not _ANOTHERS.search(text):
            name = _listed(line, *bare.span(1), pupils) or (
                bare[1] if is_byline(text) and is_name(bare[1]) else ""
            )
            if name:
                return Pupil(number, name)
    return Pupil(number, "") if number else None


def _is_first_title(line: WrittenLine, reading: PageReading) -> bool:
    return line is reading.lines[0] and is_title(line) and not any(map(is_title, reading.lines[1:2]))


def _listed(line: WrittenLine, start: int, end: int, pupils: Sequence[Pupil]) -> str:
    """The one name on the roster that the recogniser saw here, if only as its second thoughts."""
    glyphs = [glyph for glyph in line.glyphs if glyph.best][start:end]
    seen = [{simplify(reading, False) for reading in glyph.options} for glyph in glyphs]
    names = {
        pupil.name
        for pupil in pupils
        if len(pupil.name) == len(seen) and all(map(set.__contains__, seen, simplify(pupil.name, False)))
    }
    return names.pop() if len(names) == 1 else ""
