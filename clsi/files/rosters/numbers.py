"""Pupils' numbers, as they are typed and as they stand in a file's name."""

import re
from collections.abc import Iterator

from clsi.files.tables.pupils import whole_number

_LONGEST_SEAT = 4  # digits; a longer number is somebody's wherever it stands
_COUNTED = "(?:个|次|分|元|块|天|件|只|本|路|米|节|小时|秒|封|篇|页|公里|周年|条|种|份|场|岁|句|颗|朵)"

# Dates, times, classes, drafts, and the numbers that cameras, scanners and Windows give to files.
NOBODYS_NUMBER = re.compile(
    r"\d{4}[年./-]\d\d?[月./-]\d\d?(?!\d)(?:[ _t-]+\d\d?(?:[.:_-]\d\d){1,2})?|\d\d?月(?:\d\d?[日号]?)?"
    r"|\d\.\d+e\+?\d+|(?<![\d.])\d\d?(?:[.:]\d\d?){1,2}(?![\d.])"
    r"|(?<=\S) ?\(\d\d?\)\s*$"
    r"|(?:[初高]\d|\d\d?[-.])?\(?(?<!\d)\d{1,4}\)? ?班|[初高]\d(?!\d)"
    r"|第 ?\d+ ?[次周课篇单元稿组页张版题章期]+"
    r"|(?<!\d)\d{1,4}(?:年级?|[级届字稿岁组])|(?<![a-z])v\d+"
    r"|(?:(?<![a-z])(?:img|image|dscn?|pxl|pic|photo|scan|screenshot|page|mmexport|document|untitled"
    r"|copy|draft|unit|week|lesson)|图片?|照片|截[图屏]|扫描\w{0,3}?|文[档件稿]|附件|未命名|无标题|副本|单元)"
    r"(?:[ _.-]*\d++(?!号))+"
)


def number_key(number: str) -> str:
    """The same for 1, 01, 1.0 and 1号. What divides digits is kept, since 1-12 is neither 11-2 nor 112."""
    number = re.sub(r"^(?:no\b|[学考座]号|#)\W*|号$", "", whole_number(number.strip()))
    return re.sub(r"^0+(?=\d)", "", re.sub(r"(?<!\d)-|-(?!\d)", "", re.sub(r"[\W_]+", "-", number)))


def joined_key(key: str) -> str:
    """A long number may be written in groups: 2024-0301, or 20,240,301."""
    return key.replace("-", "") if re.fullmatch(r"\d+(?:-\d{2,})+", key) and len(key) > 6 else key


def numbers_in(words: str) -> Iterator[str]:
    """Their keys. Not the 2 of 王子涵2 or 作文2, which counts drafts, nor the 10 of 10个愿望."""
    for found in re.finditer(r"[a-z]+-?\d+|\d+(?:-\d+)+|\d+[a-z]+\d*", words):
        yield number_key(found[0])
    for found in re.finditer(r"\d+", words):
        digits, before, after = found[0], words[: found.start()], words[found.end() :]
        padded, long = digits.startswith("0"), len(digits) > _LONGEST_SEAT
        if not long and (re.search(r"[a-z]$(?<!\bno)", before) or re.match("[a-z](?![a-z])", after)):
            continue  # B12 and 12B are not 12
        if long or after.startswith("号") or re.search(r"(?:号|\bno)\W*$", before):
            yield number_key(digits)
        elif not padded and (re.match(_COUNTED, after) or (before[-1:].isalpha() and after[:1].isalpha())):
            continue
        elif len(digits) > 1 or not re.search(r"\w", before) or re.fullmatch(r"[1-9]\d?[-_]", before):
            yield number_key(digits)  # 3-1 is pupil 3's first page, or pupil 1 of class 3
