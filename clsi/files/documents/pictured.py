"""An essay that was handed in as a picture inside a document or a cell."""

import re
from collections.abc import Iterable

from clsi.files.documents.bylines import is_byline
from clsi.files.grids import Block, Grid, Styled

_FEWEST_CHARACTERS = 40  # of the pupil's own, for the typed text beside a picture to be the essay
_LONGEST_NOTE = 600  # characters, with the task that a template sets

_NOTE = re.compile(  # to the teacher, or from her
    "[见見如看][下附]?[图圖]|[下附上][图圖]|[图圖]片|拍[照了成的下]|附件|手[写寫]|扫描|掃描|[查审審][收阅閱]|批[改阅閱]"
    "|老[师師]您?好|[谢謝]{2}老[师師]|辛苦了|麻[烦煩]|孩子|家[长長]|作文本"
    "|要求|不少[于於]|[为為][题題]|[写寫]一篇|字左右|字以上|[文体體]{2}不限|抄[袭襲]|自[拟擬]|[阅閱][读讀]下[面列]|不得"
)
_TASK = re.compile(  # with the reading matter before it
    r"(?s)\A.*(?<![^。！？\n])[请請]以[^。！？]{1,30}[为為](?:[话話标標]?[题題])[^。！？\n]*"
)


def pictures_in(blocks: Iterable[Block]) -> tuple[bytes, ...]:
    """In the order of the text."""
    texts = (
        text
        for block in blocks
        for row in (block.rows if isinstance(block, Grid) else [[block]])
        for text in row
    )
    return tuple(picture for text in texts if isinstance(text, Styled) for picture in text.pictures)


def only_captions(text: str) -> bool:
    """Whether the text beside a picture is no essay: a title, a name, the task, a word to the teacher."""
    if len(text) > _LONGEST_NOTE:
        return False
    if re.search(
        "(?<![看梦夢遇听聽])[见見][下附]?(?:[图圖]|照片)片?(?![一-鿿])", text
    ):  # the rest, at least, is there
        return True
    text = _TASK.sub("", text)
    lines = [line for line in map(str.strip, text.splitlines()) if not is_byline(line)]
    prose = [line for line in lines if re.search("[，。！？,.!?]", line) or len(line) > 20]
    sentences = [sentence for line in prose for sentence in re.split("(?<=[。！？!?])", line)]
    return sum(len(sentence) for sentence in sentences if not _NOTE.search(sentence)) < _FEWEST_CHARACTERS
