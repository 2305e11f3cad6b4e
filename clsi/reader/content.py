"""The reader's comment on content, less every point that the essay does not bear out."""

import re

from clsi.feedback.spelling.guards import working_copy
from clsi.messages import Message
from clsi.reader.questions import LONGEST_QUOTATION, LONGEST_REMARK, ContentComment, ContentPoint
from clsi.reader.redaction import ReadersCopy
from clsi.text.traditional import for_taiwan, simplify

_SHORTEST_QUOTATION = 2
_EDGES = "\"'，。！？；：、…"
_QUOTED = re.compile("[“「\"]([^”」\"]+)|[‘『]([^’』]+)|《([^》]+)|'([^']+)'")
_PLACE = "\ue000"  # of the quotation, which is not converted. No remark holds it
_MARK = re.compile(r"满分|\d\s*分(?![钟之])")


def comment_of(copy: ReadersCopy, answer: ContentComment) -> str:
    """A line for each point, in Chinese, in the pupil's script. It is empty if none is left."""
    return "\n".join(filter(None, (_line(copy, name, point) for name, point in answer)))


def _line(copy: ReadersCopy, name: str, point: ContentPoint) -> str | None:
    remark = "".join(char for char in " ".join(point.remark.split()) if char.isprintable())
    remark = simplify(remark, bool(working_copy([remark]).traditional[0]))
    quotation = quotation_in(copy, point.quotation)
    if not quotation or not re.search("[一-鿿]", remark) or len(point.remark) >= LONGEST_REMARK:
        return None
    sent, *quoted = working_copy([copy.material(), *map("".join, _QUOTED.findall(remark))]).strings()
    if _MARK.search(remark) or any(words.strip(_EDGES) not in sent for words in quoted):
        return None
    line = Message("reader.point", name=Message(f"reader.{name}"), remark=remark, quotation=_PLACE).to("zh")
    return (for_taiwan(line) if copy.written.traditional[0] else line).replace(_PLACE, quotation)


def quotation_in(copy: ReadersCopy, quoted: str) -> str | None:
    """As the pupil wrote it, if the pupil did."""
    words = working_copy([quoted]).strings()[0].strip(_EDGES)
    if not _SHORTEST_QUOTATION <= len(words) <= LONGEST_QUOTATION or (first := copy.plain.find(words)) < 0:
        return None
    start, last = copy.written.offsets[[first, first + len(words) - 1]]
    return "".join(char for char in copy.essay.text[start : last + 1] if char.isprintable())
