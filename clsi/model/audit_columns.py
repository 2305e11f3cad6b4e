"""Which columns of a training table a model keeps, so that it can be audited by them later.

Teachers pass models around. So a column is kept only if it was asked for or its heading is on a list here,
and never if it holds a name, a telephone number or an address.
"""

import logging
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from clsi.errors import ClsiError
from clsi.files.common_words import pair_counts
from clsi.files.documents.bylines import is_name
from clsi.files.headings import fold
from clsi.messages import Message

MOST_VALUES = 200  # schools or first languages; more than this names people
LONGEST_VALUE = 60
ROWS_PER_VALUE = 5
_COMMON_WORD = 100  # occurrences in the dictionary's corpus

# Headings, as `_key` gives them. Each of the first four must match the whole.
_GROUP = re.compile(
    "(student|pupil|candidate|writer)?(class|school|campus|centre|center|group|cohort|year(group)?|grade|level"
    "|term|session|gender|sex|age(group|band)?|l1|(first|native|home)?language|mothertongue|nationality"
    "|country|region|province|district|ethnicity|genre|topic)(name|code|level|type)?"
    "|(所在|所属|就读|学生|考生)?(班[级級别別]?|[学學]校|校[区區]|考[点點区區]|年[级級]|[学學][段期年]|性[别別]|年[龄齡]段?"
    "|母[语語]|第一[语語]言|[国國][籍家别別]|民族|省份?|地[区區]|城[乡鄉]|[组組][别別]|[小分][组組]|群[体體]|程度|文[体體])"
    "(名[称稱]|代[码碼]|[类類]型)?"
)
_SECOND_MARKS = re.compile(
    r"((first|second|third)(rater|marker|mark|score)|(rater|marker|human|score|mark|r|h|sc)[\da-c])(score|mark)?"
    r"|([一二三初复復複][评評]|[评評](分[员員]?|委)[\d一二三])(得?分[数數]?|成[绩績])?"
)
_RATER_ID = re.compile(
    "(first)?(rater|marker|examiner|grader|scorer)(id|name|no|code)?"
    "|(一[评評])?([评評][分卷阅閱]|[阅閱]卷|批[改阅閱])(人|者|员|員|[教老][师師])(id|[编編工][号號]|代[码碼]|姓名)?"
)
_TIME = re.compile(
    "(mark(ed|ing)?|rat(ed|ing)|scor(ed|ing)|grad(ed|ing))?(time(stamp)?|date(time)?|day|at|on)"
    "|([评評][分卷阅閱]|[阅閱]卷|批[改阅閱])?([时時][间間]|日期)"
)
_PERSONAL_HEADING = re.compile(
    "name$|phone|mobile|mail|address|birth|wechat|submit(ter|tedby)|parent|guardian|ip$(?<!ship)|qq"
    "|^(student|pupil|candidate|writer|author|user|teacher|tel|dob)(id|no)?$|^id$"
    "|姓名|名字|[昵暱][称稱]|用[户戶]|[账帳][号號]|微信|(提交|填[写寫表报報]|[联聯][系繫絡]|[监監][护護]|答[题題])[人者]"
    "|家[长長]|班主任|[教老][师師]$|^([学學]生|考生|作者)$|[学學考编編座证證][号號]|身份[证證]|电话|電話|手[机機]"
    "|[联聯][系繫絡]|[邮郵]箱|[地住]址|生日|出生"
)

_MARK = re.compile(
    r"(-?\d{1,3}([.,]\d+)?分?|[a-f][+-]?|[优良中差甲乙丙丁]等?[+-]?|优秀|良好|不?[及合]格|缺考|-)?"
)
_CODE = re.compile(r"([a-z]{0,2}[-_#]?\d{1,6}(\.0)?|[a-z甲乙丙丁戊己庚辛壬癸]|[-—/])?")
_CONTACT = re.compile(
    r"\d{7}|\d{3,4}-\d{3,4}-?\d{4}|\d+(\.\d+){3}|\w@\w|[路街巷弄村苑]\d+|\d+([号號栋棟幢室]|单元)$"
    r"|\d[a-z]+(road|street|avenue|lane|drive)"
)

_log = logging.getLogger(__name__)


def audit_columns(
    columns: Mapping[str, Sequence[str]], rows: np.ndarray, named: Collection[str] = ()
) -> dict[str, list[str]]:
    """These `rows` of the groups and second marks, and of who marked each and when. The user `named` some."""
    kept, has_raters = {}, any(map(names_raters, columns))
    for name, cells in columns.items():
        values, key = [cells[row].strip() for row in rows], _key(name)
        if names_raters(name):
            kept[name] = _as_codes(values)
        elif has_raters and _TIME.fullmatch(key):
            kept[name] = [value if re.search(r"\d", value) and _is_short(value) else "" for value in values]
        elif (
            (name in named or _SECOND_MARKS.fullmatch(key))
            and _are_marks(values)
            and not is_personal(name, ())
        ):
            kept[name] = [value if _MARK.fullmatch(fold(value)) else "" for value in values]
        elif (
            (name in named or _GROUP.fullmatch(key)) and _are_groups(values) and not is_personal(name, values)
        ):
            kept[name] = _as_codes(values) if _are_leaders(key, values) else values
        elif name in named:
            _log.warning(Message("fit.not_kept", column=name, most=MOST_VALUES, fewest=ROWS_PER_VALUE))
    return kept


def without_people(columns: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """Of the columns that an earlier release kept, which knew no such list."""
    return {
        name: _as_codes(values) if names_raters(name) else values
        for name, values in columns.items()
        if not is_personal(name, values)
    }


def choose_column(columns: Collection[str], name: str, among: str) -> str:
    """The column that the user means by `name`, whatever its case or width."""
    for column in sorted(columns, key=lambda column: column != name):
        if fold(column) == fold(name):
            return column
    raise ClsiError(
        Message("audit.no_column", name=name, among=among, columns=list(columns) or Message("common.none"))
    )


def names_raters(heading: str) -> bool:
    return bool(_RATER_ID.fullmatch(_key(heading)))


def is_personal(heading: str, values: Sequence[str]) -> bool:
    """Whether a column says who a writer is, or how to reach them."""
    key = _key(heading)
    if names_raters(heading) or _TIME.fullmatch(key):
        return False
    if not _GROUP.fullmatch(key) and (_PERSONAL_HEADING.search(key) or _are_names(values)):
        return True
    coded = _GROUP.fullmatch(key) and key.endswith(("code", "码", "碼"))  # a school's code is no telephone
    return not coded and any(_CONTACT.search(fold(value)) for value in set(values))


def _key(heading: str) -> str:
    return re.sub(r"\(.*?\)|[\W_]", "", fold(heading))


def _is_short(value: str) -> bool:
    return len(value) <= LONGEST_VALUE


def _are_marks(values: list[str]) -> bool:
    counts = Counter(filter(None, values))
    return 2 * sum(n for value, n in counts.items() if _MARK.fullmatch(fold(value))) > counts.total()


def _are_names(values: Sequence[str]) -> bool:
    """Most have the shape of a Chinese name, and are no common word, as 高中 is."""
    distinct = set(values) - {""}
    names = [one for one in distinct if is_name(one) and pair_counts()[one] < _COMMON_WORD]
    return 2 * len(names) > len(distinct)


def _are_leaders(key: str, values: list[str]) -> bool:
    """Whether classes or groups go by their leaders' names, as 王小明组 does."""
    is_team = re.search("[班组組]|class|group", key)
    return bool(is_team) and _are_names([re.sub("(老[师師])?的?小?[班组組队隊]$", "", one) for one in values])


def _are_groups(values: list[str]) -> bool:
    counts = Counter(filter(None, values))
    groups = len(set(map(fold, counts)))
    return all(map(_is_short, counts)) and groups <= min(MOST_VALUES, counts.total() / ROWS_PER_VALUE)


def _as_codes(raters: list[str]) -> list[str]:
    """Raters who go by a name, not by a code, are numbered in the order of their first marks."""
    keys = {rater: fold(rater) for rater in dict.fromkeys(raters)}
    names = dict.fromkeys(key for key in keys.values() if not _CODE.fullmatch(key))
    numbers = {key: f"#{number}" for number, key in enumerate(names, 1)}
    return [numbers.get(keys[rater], rater) for rater in raters]
