"""The text of a cell that was pasted from a web page or an editor."""

import html
import re

from clsi.files.documents.web_pages import BLOCKS, UNSHOWN, page_blocks
from clsi.files.grids import running_text

_INLINE = (
    "span|font|strong|em|[abiqus]|strike|sub|sup|ins|mark|small|big|code|tt|cite|abbr|ruby|rb|label|wbr|"
    "img|audio|video|source|input"
)
_FRAME = "html|head|meta|link|table|thead|tbody|tfoot|colgroup|col|t[rdh]"
_FLAG = "nowrap|hidden|controls|contenteditable|[a-z]+[-:][-a-z0-9]+"  # attributes that need no value
_ATTRIBUTES = rf"""(?:\s+(?:[a-z][-a-z0-9:_]*\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+)|{_FLAG}))*+"""
_NAME = rf"(?:{BLOCKS}|{_INLINE}|{_FRAME}|{UNSHOWN}|[a-z]+\d?:[a-z]+)"
_OWN_BRACKET = rf"(?i)<(?!/?{_NAME}{_ATTRIBUTES}\s*/?>|!--|!doctype|!\[(?:end)?if|\?xml)"
_SURE_MARKUP = (
    rf"(?i)</(?:{BLOCKS}|{_INLINE}|table|o:p)>|<(?:br|img){_ATTRIBUTES}\s*/?>"
    r"|^\s*<(?:p|div)[ >]|[。！？”]\s*<p>"
)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_ESCAPED_SPACE = re.compile(r"_x000[dD]_(?:\r?\n|_x000[aA]_)?|_x000[aAbB]_")
_PICTURE = "[图片]"


def plain_text(cell: str) -> str:
    """A cell without its markup. The writer's own `a<b` or `<<背影>>` is no markup."""
    if "_x000" in cell:
        cell = _ESCAPED_SPACE.sub("\n", cell)
    for _ in range(2):  # some platforms escape their markup once more
        if "<" in cell and re.search(_SURE_MARKUP, cell):
            text = running_text(page_blocks(re.sub(_OWN_BRACKET, "&lt;", cell)))
            return text or (_PICTURE if "<img" in cell.lower() else "")
        cell = _ENTITY.sub(_character, cell)
    return cell


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(entity[0])
    return character.replace("\xa0", " ") if len(character) == 1 else entity[0]
