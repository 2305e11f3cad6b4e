"""Which columns of a training table a model keeps, so that it can be audited by them later."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

MOST_VALUES = 200  # schools or first languages; more than this names people
LONGEST_VALUE = 60
ROWS_PER_VALUE = 5

_PERSONAL = re.compile(
    r"(^|[^a-z])(id|ids|phone|tel|mobile|e-?mail|address|birth(day|date)?|dob|comments?|notes?|remarks?)($|[^a-z])"
    r"|^(student|pupil|candidate|writer|author|user|full|first|last|family|given|sur)?[ _-]?(name|id)s?$"
    r"|^(student|pupil|candidate|writer|author|学生|學生|考生|作者)$"
    r"|姓名|名字|[学學考编編序座证證][号號]|身份[证證]|电话|電話|手[机機]|邮箱|郵箱|[地住]址|生日|出生|[评評][语語]|备注|備註"
)
_RATER = re.compile(r"rater|marker|score|mark|grade|human|^(r|h|sc)\d$|[评評]|分|成[绩績]")
_RATER_ID = re.compile(
    r"(first[ _-]?)?(rater|marker|examiner|grader|scorer)[ _-]?(id|name|no|code)?"
    r"|(一[评評])?([评評][分卷阅閱]|[阅閱]卷|批[改阅閱])(人|者|员|員|[教老][师師])(id|[编編工][号號]|代[码碼]|姓名)?"
)
_TIME = re.compile(r"(^|[^a-z])(time|timestamp|date|datetime|day|at)($|[^a-z])|[时時][间間]|日期")
_NUMBER = re.compile(r"-?\d{1,3}([.,]\d+)?")


def audit_columns(columns: Mapping[str, Sequence[str]], rows: np.ndarray) -> dict[str, list[str]]:
    """These `rows` of the columns that can serve as groups or as second raters.

    A column that is headed as a name, an id or a comment is never kept, nor one whose values are long or
    nearly all different. But the raters' ids are kept and, with them, the times of marking.
    """
    kept = {name: [cells[row].strip() for row in rows] for name, cells in columns.items()}
    marking = {name for name in kept if names_raters(name)}
    if marking:
        marking |= {
            name for name in kept if _TIME.search(name.lower()) and not _PERSONAL.search(name.lower())
        }
    return {
        name: values
        for name, values in kept.items()
        if all(len(value) <= LONGEST_VALUE for value in values)
        and (name in marking or _can_serve(name.strip().lower(), values))
    }


def names_raters(heading: str) -> bool:
    return bool(_RATER_ID.fullmatch(heading.strip().lower()))


def _can_serve(heading: str, values: list[str]) -> bool:
    counts = Counter(filter(None, values))
    if not heading or _PERSONAL.search(heading):
        return False
    marks = sum(count for value, count in counts.items() if _NUMBER.fullmatch(value))
    if _RATER.search(heading) and 2 * marks >= counts.total():
        return True
    return len(counts) <= min(MOST_VALUES, counts.total() / ROWS_PER_VALUE)
