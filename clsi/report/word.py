"""Essays as a Word document, with each edit as a comment on its words."""

import copy
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any, NamedTuple

from docx.enum.section import WD_HEADER_FOOTER, WD_SECTION
from docx.enum.text import WD_UNDERLINE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.parts.hdrftr import HeaderPart
from docx.shared import Pt
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from clsi.marking.findings import CORRECTION, PRAISE, Finding
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.report.changes import change
from clsi.report.manuscript import covered, cut, excerpt, lines, places_of
from clsi.report.pupil_wording import PupilWording, error_counts, vocabulary_levels
from clsi.report.standing_lines import deduction_heading, deduction_lines, revision_lines, trait_lines
from clsi.report.word_styles import GREEN, RED, SOFT, add_run, blank_document, saved, xml_text
from clsi.scales.scale import Scale
from clsi.text.spans import Span
from clsi.text.terminal import width

_SHADE = {qn("w:val"): "clear", qn("w:color"): "auto", qn("w:fill"): "FBDDD5"}
_REACH = 6  # characters on each side of an edit, in the list


class Copy(NamedTuple):
    """What one pupil gets."""

    name: str
    script: Script


def word_file(
    title: str, copies: Iterable[Copy], scale: Scale | None, lang: str, full_mark: float | None
) -> bytes:
    """Each copy starts on an odd page, so that no two share a sheet."""
    book = _Book(title)
    for name, script in copies:
        writer = _Writer(book, script, PupilWording.of(script, lang))
        book.start_section(name)
        writer.name_line(name, scale, full_mark)
        writer.standing()
        writer.essay()
        writer.remarks()
    return book.finished()


class _Book:
    """python-docx searches the whole document for each paragraph, header and comment that it adds.

    That takes hours for a year group, so they are put in place here.
    """

    def __init__(self, title: str) -> None:
        self.document = blank_document(xml_text(title)[:255])
        self._section = self.document.element.body.sectPr
        self._sections = 0
        self._comments: list[Any] = []

    def paragraph(self, style: str) -> Paragraph:
        element: Any = OxmlElement("w:p")
        element.style = style
        self._section.addprevious(element)
        return Paragraph(element, self.document)

    def start_section(self, name: str) -> None:
        if self._sections:
            self._section.getprevious().set_sectPr(copy.deepcopy(self._section))
            self._section.remove_headerReference(WD_HEADER_FOOTER.PRIMARY)
            self._section.start_type = WD_SECTION.ODD_PAGE
        self._sections += 1
        header: Any = OxmlElement("w:hdr")
        line = Paragraph(header.add_p(), self.document)
        line._p.style = "Header"
        add_run(line, name)
        main: Any = self.document.part
        part = HeaderPart(
            PackURI(f"/word/header{self._sections}.xml"), CONTENT_TYPE.WML_HEADER, header, main.package
        )
        self._section.add_headerReference(
            WD_HEADER_FOOTER.PRIMARY, main.relate_to(part, RELATIONSHIP_TYPE.HEADER)
        )

    def comment(self, first: Run, last: Run, text: str, author: str) -> None:
        element = self.document.add_comment([first, last], xml_text(text), author, None)._comment_elm
        self._comments.append(element)
        element.getparent()[:] = [element]  # the next id is one more than this one's

    def finished(self) -> bytes:
        if self._comments:
            self._comments[-1].getparent()[:] = self._comments
        return saved(self.document)


class _Writer:
    """Writes what a pupil may read: no flag, and nothing that compares her with others."""

    def __init__(self, book: _Book, script: Script, say: PupilWording) -> None:
        self.book, self.script, self.say = book, script, say

    def _paragraph(self, style: str, text: str = "") -> Paragraph:
        paragraph = self.book.paragraph(style + self.say.script[-2:])
        if text:
            add_run(paragraph, text)
        return paragraph

    def name_line(self, name: str, scale: Scale | None, full_mark: float | None) -> None:
        line, score = self._paragraph("name", name), self.script.pupils_mark
        if score is None:
            return
        kind = self.say("hand_back.mark") if self.script.is_marked else self.say("hand_back.machine_score")
        add_run(line, f"\t{kind}  ", SOFT, 10.5)
        add_run(line, scale.name(score) if scale else f"{score:g}", RED, 24).bold = True
        if full_mark is not None:
            add_run(line, f" / {full_mark:g}", SOFT, 12)
        if self.script.band and not (scale and scale.grades):
            add_run(line, f"  {self.script.band}", RED, 14)

    def standing(self) -> None:
        for note in standing_notes(self.script, self.say):
            self._paragraph("note", note)

    def essay(self) -> None:
        script, text = self.script, self.script.text
        remarked = [(anchor(text, one), one) for one in script.remarks]
        anchors = [span for span, _ in remarked]
        praise = [(one.start, one.end) for one in script.praise]
        marked = [(span, one) for span, one in remarked if one.role == CORRECTION]
        praised, touched = covered(len(text), praise), covered(len(text), anchors)
        sure = covered(len(text), (span for span, edit in marked if not edit.is_guess))
        wrong = covered(len(text), (span for span, e in marked if not e.is_guess and e.start < e.end))
        places, starts, runs = places_of([*anchors, *praise]), [], []
        if script.missing_title:
            self._paragraph("given", script.missing_title)
        for line in lines(script):
            paragraph = self._paragraph(line.kind)
            if line.kind == "body":
                _allow_for_indent(paragraph, text[line.start : line.end])
            for span in cut(line, places):
                run = add_run(paragraph, span.of(text), RED if wrong[span.start] else None)
                if praised[span.start]:
                    run.underline = WD_UNDERLINE.WAVY
                    run.font.color.rgb = GREEN  # a red wave would pass for a spelling checker's
                elif sure[span.start]:
                    run._r.get_or_add_rPr().append(OxmlElement("w:shd", _SHADE))
                elif touched[span.start]:
                    run.underline = WD_UNDERLINE.DOTTED_HEAVY
                starts.append(span.start)
                runs.append(run)
        for span, one in remarked:
            first, last = runs[bisect_left(starts, span.start)], runs[bisect_left(starts, span.end) - 1]
            author = self.say("hand_back.teacher") if one.is_hers else "clsi"
            self.book.comment(
                first,
                last,
                f"{fix_words(script, one, self.say, span)}\n{self.say.text(one.message)}".strip(),
                author,
            )

    def remarks(self) -> None:
        script, say = self.script, self.say
        if comment := say.text(script.comment or "").strip():
            self._paragraph("heading", say("hand_back.comment"))
            for line in filter(str.strip, comment.splitlines()):
                self._paragraph("comment", line.strip())
        if script.revision:
            self._paragraph("heading", say("drafts.heading"))
        for told in revision_lines(script):
            self._paragraph("note", say.text(told))
        if script.remarks:
            self._paragraph("heading", say("hand_back.edits"))
        for number, edit in enumerate(script.remarks, 1):  # paper and a phone's preview show no comments
            item, (before, found, after) = self._paragraph("item"), excerpt(script.text, edit, _REACH)
            add_run(item, f"{number}.\t{before}")
            add_run(item, f"【{found or '∧'}】", GREEN if edit.role == PRAISE else RED)
            add_run(item, f"{after}\u3000")
            add_run(item, fix_words(script, edit, say), RED).bold = not edit.is_guess
            add_run(item, f"\u3000{say.text(edit.message)}", SOFT, 9)
        if script.vocabulary:
            self._for_a_learner()
        if legend := legend_of(script):
            self._paragraph("legend", say("common.space").join(say(f"hand_back.legend_{k}") for k in legend))

    def _for_a_learner(self) -> None:
        say = self.say
        if types := error_counts(self.script):
            self._paragraph("note", say("hand_back.by_type", types=types))
        self._paragraph("heading", say("hand_back.vocabulary"))
        for level in vocabulary_levels(self.script):
            self._paragraph("note", say.text(level))


def standing_notes(script: Script, say: PupilWording) -> list[str]:
    """The marks by trait, once they make a mark, and the deductions."""
    notes = ["\u3000".join(map(say.text, trait_lines(script)))] if script.is_marked else []
    if deductions := deduction_lines(script):
        label = deduction_heading(script, script.pupils_mark is not None)
        notes.append(
            say("common.labelled", label=label, text=say("common.semicolon").join(map(say.text, deductions)))
        )
    return list(filter(None, notes))


def fix_words(script: Script, edit: Finding, say: PupilWording, anchored: Span | None = None) -> str:
    if edit.role != CORRECTION:
        return ""
    fix = change(script.text, edit)
    if anchored and edit.start == edit.end and edit.suggested:
        side = "after" if anchored.start < edit.start else "before"
        fix = Message(f"hand_back.insert_{side}", word=anchored.of(script.text), suggested=edit.suggested)
    doubtful = edit.is_guess and edit.suggested is not None
    return say("hand_back.perhaps", fix=fix) if doubtful else say.text(fix)


def legend_of(script: Script) -> list[str]:
    guesses = [edit.is_guess for edit in script.edits]
    used = {"praise": bool(script.praise), "sure": False in guesses, "guess": True in guesses}
    return [kind for kind in used if used[kind]]


def _allow_for_indent(paragraph: Paragraph, line: str) -> None:
    """Spaces that the writer typed stay, and count towards the two characters."""
    if typed := line[: len(line) - len(line.lstrip())]:
        left = 0 if "\t" in typed else max(4 - width(typed), 0)  # in half characters
        paragraph.paragraph_format.first_line_indent = Pt(6 * left)
        paragraph._p.get_or_add_pPr().get_or_add_ind().set(qn("w:firstLineChars"), str(50 * left))


def anchor(text: str, edit: Finding) -> Span:
    """The words that an edit's comment is on. An insertion has none, and takes the character before it.

    At the start of a paragraph it takes the one after.
    """
    words = text[edit.start : edit.end]
    if words.strip():
        return Span(edit.end - len(words.lstrip()), edit.start + len(words.rstrip()))
    before, after = text[: edit.start].rstrip(), text[edit.end :].lstrip()
    opens_line = not before or len(f".{text[len(before) : edit.start]}.".splitlines()) > 1
    start = len(text) - len(after) if after and opens_line else len(before) - 1
    end = start + 1
    while start > 0 and _joins(text, start):
        start -= 1
    while end < len(text) and _joins(text, end):
        end += 1
    return Span(start, end)


def _joins(text: str, place: int) -> bool:
    """Whether this is an accent, or a later part of an emoji."""
    accent = unicodedata.category(text[place]) in ("Mn", "Me", "Sk")
    joined = accent or "\u200d" in text[place - 1 : place + 1]
    return joined and not text[place - 1].isspace() and not text[place].isspace()
