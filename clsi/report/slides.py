"""Slides for the lesson on a class's essays. They are plain, so that the teacher can edit them."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from statistics import fmean

import numpy as np

from clsi.marking.findings import Finding
from clsi.marking.script import Script
from clsi.report.classroom import spread
from clsi.report.deck import FAINT, GREEN, INK, RED, Deck, Stretch
from clsi.report.lesson import commonest_mistakes, faulty_sentences
from clsi.report.names import pupil_names
from clsi.report.wording import Wording
from clsi.scales.scale import Scale

_MISTAKES_A_SLIDE = 6
_REACH = 9  # characters on each side of a wrong one, within its clause
_LINE = re.compile(r"\S(?:.*\S)?")  # without the white space at its ends
_PAUSE = re.compile("[，。！？；：,;:!?]")


def slides_file(
    title: str, scripts: Sequence[Script], scale: Scale | None, lang: str, named: bool = True
) -> bytes:
    """Errors carry no name. Praise does, if it is `named`."""
    say, names = Wording(lang), pupil_names([script.essay for script in scripts])
    deck = Deck(title, say("lesson.subtitle"), lambda heading: say("lesson.continued", title=heading))
    hidden = _name_pattern(scripts)
    deck.figures(
        say("lesson.how_we_did"), list(_figures(scripts, say)), say("lesson.essays"), _bars(scripts, scale)
    )
    _characters(deck, scripts, hidden, say)
    for script, start, end, edits in faulty_sentences(scripts):
        if not hidden.search(script.text, start, end):
            deck.text(say("lesson.mend"), [[Stretch(script.text[start:end])]])
            reasons = [[Stretch(say.text(one.message), small=True)] for one in edits]
            deck.text(say("lesson.mended"), [list(_mended(script.text, start, end, edits)), *reasons])
    for script, name in zip(scripts, names, strict=True):
        byline = [
            [
                Stretch(
                    say("lesson.by", name=(script.essay.pupil and script.essay.pupil.name) or name),
                    small=True,
                )
            ]
        ] * named

        byline += [[Stretch(say("lesson.transcribed"), small=True)]] * bool(script.essay.unsure)
        shown = partial(_quoted, script, None if named else hidden)
        for one in script.praise:
            if one.starred:
                deck.text(say("lesson.passage"), shown(*_widened(script, one)) + byline)
        if script.starred:
            heading = script.title if named else hidden.sub("××", script.title or "")
            own_title = [[Stretch(heading, GREEN)]] if heading else []
            deck.text(say("lesson.essay"), own_title + shown(*script.essay.parts.body) + byline)
    return deck.saved()


def _name_pattern(scripts: Sequence[Script]) -> re.Pattern[str]:
    """The pupils' own names, which they sometimes write into an essay."""
    names = {script.essay.pupil.name for script in scripts if script.essay.pupil}
    return re.compile("|".join(re.escape(name) for name in names if len(name) > 1) or "(?!)")


def _figures(scripts: Sequence[Script], say: Wording) -> Iterator[str]:
    marks = _marks(scripts)
    yield say("lesson.handed_in", count=len(scripts), marked=len(marks))
    if marks:
        yield say("lesson.mean", mean=fmean(marks), highest=max(marks))
    gradings = [script.grading for script in scripts if script.grading]
    for trait in gradings[0].rubric.traits if gradings else ():
        if own := [one.traits[trait.name] for one in gradings if trait.name in one.traits]:
            yield say("lesson.trait_mean", name=trait.name, mean=fmean(own), full=trait.full)


def _marks(scripts: Sequence[Script]) -> list[float]:
    return [script.mark or 0.0 for script in scripts if script.is_marked]


def _bars(scripts: Sequence[Script], scale: Scale | None) -> list[tuple[str, int]]:
    marks, rubric = _marks(scripts), next((one.grading.rubric for one in scripts if one.grading), None)
    if marks and rubric and rubric.bands:
        bands = list(map(rubric.band_of, marks))
        return [(band.name, bands.count(band.name)) for band in rubric.bands]
    return spread(np.array(marks), scale.narrowed(np.array(marks))) if marks and scale else []


def _characters(deck: Deck, scripts: Sequence[Script], hidden: re.Pattern[str], say: Wording) -> None:
    sure = [script.without_guesses for script in scripts]
    header = [[Stretch(say(f"lesson.{key}"))] for key in ("as_written", "wrong", "right", "essays")]
    rows = [
        [
            [
                Stretch(_PAUSE.split(hidden.sub("××", one.before))[-1].lstrip("”」 ")),
                Stretch(one.found, RED),
                Stretch(_PAUSE.split(hidden.sub("××", one.after))[0]),
            ],
            [Stretch(one.found, RED)],
            [Stretch(one.suggested, GREEN)],
            [Stretch(str(one.essays))],
        ]
        for one in sorted(commonest_mistakes(sure, _REACH), key=lambda one: -one.essays)
    ]
    for first in range(0, len(rows), _MISTAKES_A_SLIDE):
        deck.table(say("lesson.characters"), [header, *rows[first : first + _MISTAKES_A_SLIDE]], (5, 1, 1, 1))


def _mended(text: str, start: int, end: int, edits: Sequence[Finding]) -> Iterator[Stretch]:
    for edit in edits:
        yield Stretch(text[start : edit.start])
        yield Stretch(text[edit.start : edit.end], RED, struck=True)
        yield Stretch(edit.suggested or "", GREEN)
        start = edit.end
    yield Stretch(text[start:end])


def _widened(script: Script, praise: Finding) -> tuple[int, int]:
    """An idiom is shown in its sentence. What she chose herself is shown as she chose it."""
    start, end = script.prose.places(praise.start, praise.end)
    if praise.is_hers or start >= end:
        return praise.start, praise.end
    return script.prose.span(*script.prose.touched([(start, end)])[0])


def _quoted(script: Script, hidden: re.Pattern[str] | None, start: int, end: int) -> list[list[Stretch]]:
    """A pupil's slips are not put before the class: sure ones are mended, and our own doubts are faint."""
    unsure = {at for span in script.essay.unsure for at in range(*span)}
    cells = [(char, FAINT if at in unsure else INK) for at, char in enumerate(script.text[:end])]
    for one in sorted(script.edits, key=lambda one: one.start, reverse=True):
        if start <= one.start and one.end <= end and not one.is_guess and one.suggested is not None:
            cells[one.start : one.end], end = [(char, INK) for char in one.suggested], one.start
    cells = cells[start:]
    for name in reversed(list(hidden.finditer("".join(char for char, _ in cells)))) if hidden else ():
        cells[name.start() : name.end()] = [("×", INK)] * 2
    return [
        [
            Stretch("".join(char for char, _ in run), colour)
            for colour, run in groupby(cells[slice(*line.span())], key=lambda cell: cell[1])
        ]
        for line in _LINE.finditer("".join(char for char, _ in cells))
    ]
