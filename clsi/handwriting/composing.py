"""The readings of an essay's pages, made into its text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from clsi.files.documents.layout import paragraph_starts
from clsi.files.essays.essay import Essay
from clsi.files.pictures.reading import turned
from clsi.files.pictures.records import Box, Page, Query, SetAside, Transcription, Written
from clsi.handwriting.language import choose
from clsi.handwriting.readings import PageReading, WrittenLine
from clsi.messages import Message
from clsi.wfst.transducer import Wfst

_FEWEST_CHARACTERS = 6  # for a picture to be taken for an essay
_NOT_YET_READ = ("unreadable.picture", "unreadable.pictured_cell")
_RAGGED = 1.9  # characters that a hand may leave free at the end of a line
_TITLE_INDENT = 3
_LONGEST_TITLE = 20
_STRAY_LETTER = re.compile("(?<=[一-鿿])[a-z](?=[一-鿿])")  # a hasty 以 or 了
_FORMS = {  # each keeps the length
    r"(?<=\d)。(?=\d)": ".",
    r"(?<=\d)：(?=\d)": ":",
    "(?<=[一二三四五六七八九〇])[0Oo](?=[一二三四五六七八九〇0年])": "〇",
}


class Leaf(NamedTuple):
    """A page and its reading."""

    page: Page
    reading: PageReading

    @property
    def has_title(self) -> bool:
        return any(map(is_title, self.reading.lines[:1]))

    @property
    def has_prose_aside(self) -> bool:
        """Whether what was left out, beside a grid, looks like more of the essay."""
        text = "".join(glyph.best for line in self.reading.aside for glyph in line.glyphs if glyph.doubtful)
        return len(text) >= _LONGEST_TITLE and len(re.findall("[一-鿿][，。！？]", text)) > 1


def is_title(line: WrittenLine) -> bool:
    is_sentence = re.search("[。，：]$", line.text)
    centred = line.margins.indent >= _TITLE_INDENT and line.margins.shortfall >= 1
    return centred and len(line.text) <= _LONGEST_TITLE and not is_sentence


def composed(
    essay: Essay, leaves: Sequence[Leaf], wfst: Wfst, signature: str = "", queries: Sequence[Query] = ()
) -> Essay:
    """`essay`, with the text of these pages, which are set upright. Blank backs are dropped."""
    written = [leaf for leaf in leaves if not leaf.reading.is_blank] or list(leaves)
    unread = [Query("unread", leaf.page.name) for leaf in written if not leaf.reading.lines]
    unread += [Query("outside", leaf.page.name) for leaf in written if leaf.has_prose_aside]
    shown = [leaf for leaf in written if leaf.page.jpeg]
    text, characters = _text(shown, wfst)
    pages = tuple(turned(page, reading.quarters) for page, reading in shown)
    if len(re.findall("[一-鿿]", text)) < _FEWEST_CHARACTERS:
        fault = "blank_page" if written[0].reading.is_blank else "no_writing" if shown else "damaged_picture"
        problem = Message(f"unreadable.{fault}", name=written[0].page.name)
        if not shown and essay.problem and essay.problem.key not in _NOT_YET_READ:
            problem = essay.problem  # which tells why the file did not open
        return replace(
            essay, text="", problem=problem, pages=pages, transcription=Transcription((), (), signature)
        )
    left_out = tuple(
        SetAside(Box(number, *line.edges).turned(reading.quarters), line.text)
        for number, (_, reading) in enumerate(shown)
        for line in (*reading.aside, *reading.struck)
    )
    midway = any(line.margins.indent < 1 for line in shown[0].reading.lines[:1])
    transcription = Transcription(tuple(characters), left_out, signature, (*unread, *queries), midway)
    heading = text.partition("\n")[0] if shown[0].has_title else ""
    return replace(essay, text=text, problem=None, pages=pages, transcription=transcription, heading=heading)


def _text(leaves: Sequence[Leaf], wfst: Wfst) -> tuple[str, list[Written | None]]:
    placed = [(number, line) for number, leaf in enumerate(leaves) for line in leaf.reading.lines]
    lines = [line for _, line in placed]
    starts = paragraph_starts([line.text for line in lines], [line.margins for line in lines], _RAGGED)
    choices = iter(choose([glyph for line in lines for glyph in line.glyphs], wfst))
    text, is_missing = "", False
    characters: list[Written | None] = []
    for (number, line), starts_paragraph in zip(placed, starts, strict=True):
        if starts_paragraph and text and not text.endswith("\n"):
            text += "\n"
            characters.append(None)
        for glyph, choice in zip(line.glyphs, choices, strict=False):
            if choice.character:
                box = Box(number, *glyph.edges).turned(leaves[number].reading.quarters)
                text += choice.character
                characters.append(Written(box, choice.unsure or is_missing, choice.others))
                is_missing = False
            elif choice.unsure and characters and (before := characters[-1]):  # something may be missing here
                characters[-1] = before._replace(unsure=True)
            else:
                is_missing |= choice.unsure
    for pattern, form in _FORMS.items():
        text = re.sub(pattern, form, text)
    text = _quotes_paired(text.rstrip())
    strays = [letter.start() for letter in _STRAY_LETTER.finditer(text)]
    for at in (*strays, *_unpaired(text)):  # such small marks are more often missed by us than by the pupil
        characters[at] = (mark := characters[at]) and mark._replace(unsure=True)
    return text, characters[: len(text)]


def _unpaired(text: str) -> Iterator[int]:
    """In each paragraph, the places of any kind of quotation mark or bracket that does not pair up."""
    for paragraph, pair in product(re.finditer(".+", text), ("“”", "‘’", "「」", "『』", "（）", "《》")):
        marks = list(re.finditer(f"[{pair}]", paragraph[0]))
        if "".join(mark[0] for mark in marks).replace(pair, ""):
            yield from (paragraph.start() + mark.start() for mark in marks)


def _quotes_paired(text: str) -> str:
    """Which way a written quotation mark faces can hardly be seen, so each takes its turn."""

    def paired(paragraph: re.Match[str]) -> str:
        marks = iter("“”" * len(paragraph[0]))
        is_even = len(re.findall("[“”]", paragraph[0])) % 2 == 0
        return re.sub("[“”]", lambda _: next(marks), paragraph[0]) if is_even else paragraph[0]

    return re.sub(".+", paired, text)
