"""Slips to print and cut, for the teacher who hands back the paper itself."""

from collections.abc import Sequence
from typing import Any

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt

from clsi.marking.rubrics.deductions import slips_of
from clsi.marking.script import Script
from clsi.report.names import pupil_names
from clsi.report.pupil_wording import PupilWording
from clsi.report.standing_lines import deduction_heading, deduction_lines, revision_lines, trait_lines
from clsi.report.word_styles import RED, SOFT, add_run, blank_document, saved

_WIDTH, _MARGIN, _SQUARE = 18.0, 1.5, 1.0  # centimetres
_SQUARES, _ACROSS = 3, 3  # to write one character in, and characters in a row


def slips_file(title: str, scripts: Sequence[Script], lang: str, full_mark: float | None) -> bytes:
    """A slip is as tall as its words need, and is never split between two pages that could hold it."""
    document = blank_document(title)
    page = document.sections[0]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(_MARGIN)
    table = document.add_table(0, 1)
    table.autofit, table.columns[0].width = False, Cm(_WIDTH)
    _rule(table._tbl.tblPr, "w:tblBorders", ("top", "bottom", "insideH"), "dashed")
    for script, name in zip(scripts, pupil_names([one.essay for one in scripts]), strict=True):
        row = table.add_row()
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        _slip(row.cells[0], script, f"{name}\u3000{title}", PupilWording.of(script, lang), full_mark)
    return saved(document)


def _slip(cell: Any, script: Script, heading: str, say: PupilWording, full_mark: float | None) -> None:
    def line(text: str, *look: Any) -> Any:
        paragraph = cell.add_paragraph()
        paragraph._p.style = "note" + say.script[-2:]
        add_run(paragraph, text, *look)
        return paragraph

    cell.paragraphs[0].paragraph_format.line_spacing = Pt(6)
    line(heading).runs[0].bold = True
    if script.is_marked:
        marks = line(f"{say('hand_back.mark')} ", SOFT)
        add_run(marks, f"{script.mark:g}", RED, 16).bold = True
        add_run(marks, "" if full_mark is None else f" / {full_mark:g}", SOFT)
        add_run(marks, "\u3000".join(["", *filter(None, [script.band]), *map(say.text, trait_lines(script))]))
    if deductions := deduction_lines(script):
        label, semicolon = deduction_heading(script, script.is_marked), say("common.semicolon")
        line(say("common.labelled", label=label, text=semicolon.join(map(say.text, deductions))))
    for words in filter(str.strip, say.text(script.comment or "").splitlines()):
        line(words.strip(), RED)
    for told in revision_lines(script):
        line(say.text(told), SOFT)
    if slips := slips_of(script):
        line(say("lesson.write_again"), SOFT, 9)
        _squares(cell, slips, say)
    else:
        cell.add_paragraph()
    add_run(cell.paragraphs[-1], " ")  # LibreOffice hides an empty paragraph after a table
    cell.paragraphs[-1].paragraph_format.line_spacing = Pt(10)


def _squares(cell: Any, slips: Sequence[tuple[str, str]], say: PupilWording) -> None:
    """Each right character, and empty squares beside it."""
    group = _SQUARES + 1
    table = cell.add_table(-(-len(slips) // _ACROSS), group * _ACROSS)
    table.autofit = False
    for number, column in enumerate(table.columns):
        column.width = Cm(_SQUARE if number % group else _WIDTH / _ACROSS - _SQUARES * _SQUARE - 0.2)
        for one in column.cells:
            one.width = column.width
    for number, (found, meant) in enumerate(slips):
        row = table.rows[number // _ACROSS]
        row.height = Cm(_SQUARE)
        label, *squares = row.cells[number % _ACROSS * group :][:group]
        label.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT
        add_run(label.paragraphs[0], f"{say('lesson.not_this', found=found)} ", SOFT, 9)
        add_run(label.paragraphs[0], f"{meant} ", RED, 18)
        for square in squares:
            _rule(square._tc.get_or_add_tcPr(), "w:tcBorders", ("top", "left", "bottom", "right"), "single")


def _rule(properties: Any, tag: str, sides: Sequence[str], style: str) -> None:
    borders = OxmlElement(tag)
    for side in sides:
        borders.append(
            OxmlElement(f"w:{side}", {qn("w:val"): style, qn("w:sz"): "4", qn("w:color"): "888888"})
        )
    properties.insert_element_before(borders, "w:tblLayout", "w:tblLook")
