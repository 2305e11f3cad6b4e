"""A PowerPoint file of wide slides, in which no text overflows."""

import io
import math
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.util import Pt

from clsi.report.word_styles import xml_text

RED, GREEN, SOFT, INK, FAINT = "B92F21", "14703F", "5B6470", "1F2933", "9AA3AE"

# In points.
_SLIDE, _LEFT, _TOP, _WIDTH, _HEIGHT = (960, 540), 48, 108, 864, 400
_SIZES, _SMALL = (36, 32, 28, 24), 20  # text takes the largest at which it fits on one slide
_LINE, _GAP, _INSET = 1.4, 8, 16  # a line's height in characters; after a paragraph; within a box
_TITLE_LAYOUT, _TEXT_LAYOUT, _HEADING_LAYOUT = 0, 1, 5  # of python-pptx's template


class Stretch(NamedTuple):
    text: str
    colour: str = INK
    small: bool = False  # so is all of its paragraph
    struck: bool = False


Words = Sequence[Stretch]  # a paragraph


class Deck:
    """`continued` gives the heading of a slide onto which the text of another runs on."""

    def __init__(self, title: str, subtitle: str, continued: Callable[[str], str]) -> None:
        self.file, self.continued = Presentation(), continued
        stretch = Pt(_SLIDE[0]) / (self.file.slide_width or 1)
        self.file.slide_width, self.file.slide_height = map(Pt, _SLIDE)
        for page in (self.file.slide_master, *self.file.slide_layouts):  # so that her own slides are wide too
            for shape in page.placeholders:
                if shape._element.xpath("p:spPr/a:xfrm"):
                    shape.left, shape.width = round(shape.left * stretch), round(shape.width * stretch)
        about = self.file.core_properties
        about.title, about.author, about.last_modified_by, about.comments = (
            xml_text(title)[:255],
            "clsi",
            "clsi",
            "",
        )
        about.created = about.modified = datetime.now(UTC)
        heading, below = self.file.slides.add_slide(self.file.slide_layouts[_TITLE_LAYOUT]).placeholders
        title = title if len(title) <= 120 else f"{title[:119]}…"
        _write(
            _placed(heading, _LEFT, 60, _WIDTH, 240),
            [[Stretch(title)]],
            44 if len(title) < 50 else 28,
            PP_ALIGN.CENTER,
        )
        _write(_placed(below, _LEFT, 320, _WIDTH, 80), [[Stretch(subtitle, SOFT)]], 32, PP_ALIGN.CENTER)

    def text(self, heading: str, paragraphs: Sequence[Words]) -> None:
        """On as many slides as it needs."""
        size = next((size for size in _SIZES if len(list(_pages(paragraphs, size, _WIDTH))) == 1), _SIZES[-1])
        for number, page in enumerate(_pages(paragraphs, size, _WIDTH)):
            slide = self._slide(self.continued(heading) if number else heading, _TEXT_LAYOUT)
            _write(_placed(slide.placeholders[1], _LEFT, _TOP, _WIDTH, _HEIGHT), page, size)

    def figures(
        self, heading: str, lines: Sequence[str], series: str, bars: Sequence[tuple[str, int]]
    ) -> None:
        """A few lines beside a chart, or before it where they are many."""
        paragraphs, width = [[Stretch(line)] for line in lines], 400
        beside = bool(bars) and len(list(_pages(paragraphs, _SMALL, width))) == 1
        if not beside:
            self.text(heading, paragraphs)
        if not bars:
            return
        slide, left = self._slide(heading, _TEXT_LAYOUT if beside else _HEADING_LAYOUT), width * beside
        if beside:
            _write(_placed(slide.placeholders[1], _LEFT, _TOP, width, _HEIGHT), paragraphs, _SMALL)
        data = _Bars()
        data.categories = [xml_text(name) for name, _ in bars]
        data.add_series(series, [count for _, count in bars])
        place = map(Pt, (_LEFT + left, _TOP, _WIDTH - left, _HEIGHT))
        chart = slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *place, data).chart
        chart.has_legend = chart.has_title = chart.value_axis.visible = (
            chart.value_axis.has_major_gridlines
        ) = False
        chart.plots[0].vary_by_categories, chart.plots[0].gap_width, chart.font.size = False, 50, Pt(16)
        chart.plots[0].series[0].data_labels.show_value = True

    def table(self, heading: str, rows: Sequence[Sequence[Words]], shares: Sequence[int]) -> None:
        """Of up to seven rows of one line. The first is its header."""
        place = map(Pt, (_LEFT, _TOP, _WIDTH, 54 * len(rows)))
        table = self._slide(heading, _HEADING_LAYOUT).shapes.add_table(len(rows), len(shares), *place).table
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Pt(_WIDTH * share / sum(shares))
        for number, row in enumerate(rows):
            for column, words in enumerate(row):
                cell = table.cell(number, column)
                cell.vertical_anchor = MSO_ANCHOR.MIDDLE
                shown = words if number else [one._replace(colour="FFFFFF") for one in words]
                _write(
                    cell, [shown], 26 if number else _SMALL, PP_ALIGN.CENTER if column else PP_ALIGN.LEFT, 0
                )

    def saved(self) -> bytes:
        self.file.save(content := io.BytesIO())
        return content.getvalue()

    def _slide(self, heading: str, layout: int) -> Any:
        slide = self.file.slides.add_slide(self.file.slide_layouts[layout])
        _write(_placed(slide.shapes.title, _LEFT, 24, _WIDTH, 72), [[Stretch(heading, RED)]], 32)
        return slide


class _Bars(CategoryChartData):
    @property
    def xlsx_blob(self) -> bytes:
        """The chart's own workbook. python-pptx's would take a band called =1+1 for a formula."""
        import xlsxwriter

        options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
        with xlsxwriter.Workbook(content := io.BytesIO(), options) as workbook:
            sheet = workbook.add_worksheet()
            sheet.write_column(1, 0, [category.label for category in self.categories])
            sheet.write_column(0, 1, [self[0].name, *self[0].values])
        return content.getvalue()


def _placed(shape: Any, *box: float) -> Any:
    shape.left, shape.top, shape.width, shape.height = map(Pt, box)
    return shape


def _write(
    shape: Any, paragraphs: Sequence[Words], size: int, align: Any = PP_ALIGN.LEFT, gap: int = _GAP
) -> None:
    frame = shape.text_frame
    frame.word_wrap = True
    for number, words in enumerate(paragraphs):
        paragraph, own = frame.add_paragraph() if number else frame.paragraphs[0], _size(words, size)
        paragraph.alignment, paragraph.line_spacing = align, Pt(own * _LINE)
        paragraph.space_before, paragraph.space_after = Pt(0), Pt(gap)
        properties = paragraph._p.get_or_add_pPr()
        properties.attrib.update({"marL": "0", "indent": "0"})
        properties.append(properties.makeelement(qn("a:buNone"), {}))
        for stretch in filter(lambda one: one.text, words):
            run = paragraph.add_run()
            run.text = xml_text(stretch.text).translate(str.maketrans("\t\r\n", "   "))
            run.font.size, run.font.color.rgb = (
                Pt(own),
                RGBColor.from_string(SOFT if stretch.small else stretch.colour),
            )
            run._r.rPr.attrib.update({"lang": "zh-CN"} | ({"strike": "sngStrike"} if stretch.struck else {}))


def _size(words: Words, size: int) -> int:
    return _SMALL if any(one.small for one in words) else size


def _pages(paragraphs: Sequence[Words], size: int, width: int) -> Iterator[list[Words]]:
    """Every character counts as a full square, and each line is left two short for punctuation that wraps."""
    page: list[Words] = []
    room = float(_HEIGHT - _INSET)
    for words in paragraphs:
        own = _size(words, size)
        per_line = (width - _INSET) // own - 2
        while words:
            needed, fitting = (
                math.ceil(sum(len(one.text) for one in words) / per_line),
                int(room // (own * _LINE)),
            )
            if page and fitting < min(needed, 3):
                yield page
                page, room = [], _HEIGHT - _INSET
                continue
            head, words = _split(words, fitting * per_line)
            page.append(head)
            room -= min(needed, fitting) * own * _LINE + _GAP
    yield page


def _split(words: Words, count: int) -> tuple[Words, Words]:
    """After at most `count` characters, and after a pause where there is one near."""
    text = "".join(one.text for one in words)
    if len(text) <= count:
        return words, []
    pause = max(text.rfind(mark, count // 2, count) for mark in "。！？；")
    pause = pause if pause > 0 else text.rfind("，", count // 2, count)
    count = pause + 1 + (text[pause + 1] in "”」") if pause > 0 else count
    head, tail = [], []
    for one in words:
        head.append(one._replace(text=one.text[: max(count, 0)]))
        tail.append(one._replace(text=one.text[max(count, 0) :]))
        count -= len(one.text)
    return head, [one for one in tail if one.text]
