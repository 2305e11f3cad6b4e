"""Handwritten essays as a PDF: the pupil's own pages with the marks on them, and then the comment."""

import functools
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any
from xml.sax.saxutils import escape

from reportlab import rl_config
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.platypus import DocIf, Flowable, PageBreak, Paragraph, SimpleDocTemplate

from clsi.feedback.prose import UNQUOTABLE
from clsi.files.documents.hand_back_seal import CATEGORY
from clsi.files.pictures.reading import opened
from clsi.files.pictures.records import Page
from clsi.marking.findings import PRAISE
from clsi.marking.misreading import masked
from clsi.marking.script import Script
from clsi.report.manuscript import excerpt
from clsi.report.page_marks import COLOURS, PenMark, pen_marks
from clsi.report.pupil_wording import PupilWording
from clsi.report.standing_lines import revision_lines
from clsi.report.word import Copy, fix_words, standing_notes
from clsi.scales.scale import Scale

# Of Windows, macOS and Linux. ReportLab can embed only TrueType outlines, which Noto CJK does not have.
_FONT_FILES = (
    "simsun.ttc",
    "Arial Unicode.ttf",
    "LXGWWenKai-Regular.ttf",
    "uming.ttc",
    "ukai.ttc",
    "wqy-zenhei.ttc",
)
_MARGIN = 30  # points
_ROOM = A4[0] - 2 * _MARGIN - 12, A4[1] - 2 * _MARGIN - 70  # for a picture, below the name
_BOLD = 2  # PDF's mode for text that is filled and outlined
_SOFT = "#666666"
_REACH = 6  # characters on each side of an edit, in the list
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\U00010000-\U0010ffff]")

rl_config.useA85 = 0  # which would make each picture a quarter larger


@functools.cache
def _font() -> str:
    """One to embed if there is any, since a viewer with no Chinese pack shows nothing in a standard font."""
    for file in _FONT_FILES:
        with suppress(TTFError):
            pdfmetrics.registerFont(TTFont(file, file))
            return file
    pdfmetrics.registerFont(UnicodeCIDFont(standard := "STSong-Light"))
    return standard


def pdf_file(
    title: str, copies: Iterable[Copy], scale: Scale | None, lang: str, full_mark: float | None
) -> bytes:
    """Each copy starts on an odd page, so that no two share a sheet."""
    story: list[Any] = []
    for name, script in copies:
        say = PupilWording.of(script, lang)
        story += [PageBreak(), DocIf("doc.page % 2 == 0", [PageBreak()])] if story else []
        sizes = [opened(page).size for page in script.essay.pages]
        marks = pen_marks(script, script.remarks, sizes)
        story.append(_name_line(name, script, say, scale, full_mark))
        for number, page in enumerate(script.essay.pages):
            story.append(_MarkedPage(page, sizes[number], [mark for mark in marks if mark.page == number]))
        story += _remarks(script, say)
    file, margins = io.BytesIO(), {f"{side}Margin": _MARGIN for side in ("left", "right", "top", "bottom")}
    about = {"title": _printable(title), "author": "", "subject": "", "creator": CATEGORY, "invariant": True}
    SimpleDocTemplate(file, pagesize=A4, **margins, **about).build(story)
    return file.getvalue()


class _MarkedPage(Flowable):  # type: ignore[misc]
    def __init__(self, page: Page, size: tuple[int, int], marks: Sequence[PenMark]) -> None:
        super().__init__()
        self._page, self._size, self._marks = page, size, marks
        self._scale = min(room / side for room, side in zip(_ROOM, size, strict=True))
        self.width, self.height = (self._scale * side for side in size)
        self.hAlign, self.spaceAfter = "CENTER", 8

    def draw(self) -> None:
        canvas, (width, height) = self.canv, self._size
        canvas.scale(self._scale, self._scale)
        canvas.drawImage(ImageReader(io.BytesIO(self._page.jpeg)), 0, 0, width, height)
        canvas.setLineJoin(1)
        for mark in self._marks:
            canvas.setStrokeColor(COLOURS[mark.kind])
            canvas.setLineWidth(mark.width)
            canvas.setDash([3 * mark.width, 2 * mark.width] if mark.kind == "guess" else [])
            for first, *others in mark.strokes:
                path = canvas.beginPath()
                path.moveTo(first.real, height - first.imag)
                for point in others:
                    path.lineTo(point.real, height - point.imag)
                canvas.drawPath(path)
        canvas.setDash([])
        for mark in (mark for mark in self._marks if mark.label):
            label, (x, y) = _printable(mark.label), (mark.at.real, height - mark.at.imag)
            length = canvas.stringWidth(label, _font(), mark.size)
            canvas.setFillColor("white", 0.85)
            canvas.rect(x - length / 2, y - mark.size / 2, length, mark.size, stroke=0, fill=1)
            canvas.setFillColor(COLOURS[mark.kind], 1)
            canvas.setStrokeColor(COLOURS[mark.kind])
            canvas.setLineWidth(mark.size / 30)
            canvas.setFont(_font(), mark.size)
            canvas.drawCentredString(x, y - 0.37 * mark.size, label, mode=_BOLD)


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text).replace("−", "-")  # Chinese fonts often lack the minus sign


def _run(text: str, colour: str = "black", size: float | None = None) -> str:
    sized = f' size="{size}"' if size else ""
    return f'<font color="{colour}"{sized}>{escape(_printable(text))}</font>'


def _paragraph(*runs: str, size: float = 10.5, before: float = 2, **more: Any) -> Any:
    style = {
        "fontName": _font(),
        "fontSize": size,
        "leading": 1.55 * size,
        "spaceBefore": before,
        "wordWrap": "CJK",
    }
    return Paragraph("".join(runs), ParagraphStyle("", **style | more))


def _name_line(
    name: str, script: Script, say: PupilWording, scale: Scale | None, full_mark: float | None
) -> Any:
    runs = [_run(name[:30], size=15)]
    if (score := script.pupils_mark) is not None:
        kind = say("hand_back.mark") if script.is_marked else say("hand_back.machine_score")
        runs += [
            _run(f"\u3000\u3000{kind} ", _SOFT, 10.5),
            _run(scale.name(score) if scale else f"{score:g}", COLOURS["sure"]),
        ]
        runs += [] if full_mark is None else [_run(f" / {full_mark:g}", _SOFT, 12)]
        runs += (
            [_run(f"\u3000{script.band}", COLOURS["sure"], 14)]
            if script.band and not (scale and scale.grades)
            else []
        )
    return _paragraph(*runs, size=24)


def _remarks(script: Script, say: PupilWording) -> Iterator[Any]:
    def heading(key: str) -> Any:
        return _paragraph(_run(say(key)), size=13, before=10, keepWithNext=True)

    for note in standing_notes(script, say):
        yield _paragraph(_run(note))
    if comment := say.text(script.comment or "").strip():
        yield heading("hand_back.comment")
        yield from (_paragraph(_run(line), size=12) for line in comment.splitlines() if line.strip())
    if script.revision:
        yield heading("drafts.heading")
        yield from (_paragraph(_run(say.text(told))) for told in revision_lines(script))
    if script.remarks:
        yield heading("hand_back.edits")
    for number, one in enumerate(script.remarks, 1):
        before, _, after = excerpt(masked(script.essay), one, _REACH)  # a misreading is not the pupil's words
        before, after = re.sub(f".*{UNQUOTABLE}", "…", before), re.sub(f"{UNQUOTABLE}.*", "…", after)
        found = excerpt(script.text, one, _REACH).found
        colour = COLOURS["praise" if one.role == PRAISE else "sure"]
        quoted = _run(f"{number}. {before}"), _run(f"【{found or '∧'}】", colour), _run(f"{after}\u3000")
        yield _paragraph(
            *quoted,
            _run(fix_words(script, one, say), colour),
            _run(f"\u3000{say.text(one.message)}", _SOFT, 9),
        )
