"""What a cell holds, when that is not what its column is for."""

import re

from clsi.files.headings import fold

_ERROR = re.compile(r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!|#{3,})")
_NUMBER = re.compile(r"[-+]?[\d.,]*\d\s*[分%人]?")
_LINK = r"https?://[!-~]+(?:\s+https?://[!-~]+)*"
_UPLOAD = r"(?i)\.(?:jpe?g|png|heic|webp|pdf|docx?|wps)\b|[!-~]{60}"
_LONGEST_PLACEHOLDER = 200
_NOT_HANDED_IN = (
    "(?:该?学生|该生)?[暂尚]?未(?:提交|作答|填写|上传|上交|交|答)(?:作业|作文|答案)?|缺考|缺交"
    "|[详请]?见(?:附件|图片)|notsubmitted|nosubmission"
)
_IN_BRACKETS = (
    rf"{_NOT_HANDED_IN}|空|空白|跳过|empty|blank|skipped"
    r"|(?:图片|照片|附件|文件|语音|音频|视频|image|photo|attachment)\d*"
)
_PLACEHOLDER = re.compile(rf"(?:{_NOT_HANDED_IN})。?|(?:[(\[【<](?:{_IN_BRACKETS})[)\]】>][,;、]?)+")


class UnsavedFormula(str):
    """A formula, from its `=` on, in a workbook that does not hold its result."""


def is_error(cell: str) -> bool:
    return bool(_ERROR.fullmatch(cell.strip()))


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_link(cell: str) -> bool:
    """The address of an upload. A short one that names no file may be a pupil's answer."""
    return bool(re.fullmatch(_LINK, cell.strip())) and bool(re.search(_UPLOAD, cell))


def is_placeholder(text: str) -> bool:
    """What a platform writes where there is no text. 无 and 不知道 are a pupil's own answers."""
    return len(text.strip()) <= _LONGEST_PLACEHOLDER and bool(_PLACEHOLDER.fullmatch(fold(text)))


def shorten(cell: str, most: int = 30) -> str:
    """Enough of a cell to know it by in a message."""
    cell = " ".join(cell.split())
    return cell if len(cell) <= most else cell[:most] + "…"
