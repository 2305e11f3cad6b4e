"""What the machine does for an assignment, in its own process: check, put in order, fit and suggest."""

import functools
import tempfile
from dataclasses import replace
from pathlib import Path
from sqlite3 import Row
from statistics import fmean

from clsi.errors import ClsiError
from clsi.essays.analysis import Analyser
from clsi.essays.marker import FEWEST_ESSAYS
from clsi.feedback.checker import Checker
from clsi.files.essays.essay import Essay
from clsi.marking import pipeline
from clsi.marking.ratings import learn_ratings
from clsi.marking.rubrics.applying import less_deductions
from clsi.marking.scoring import scored
from clsi.marking.script import Script
from clsi.messages import LANGUAGES, Message
from clsi.model.model import Model
from clsi.model.picking import pick_essays
from clsi.model.setup import open_analyser
from clsi.model.suggesting import Lesson, fit_on, scale_for
from clsi.model.trait_sums import SUM
from clsi.report.summary import reliability
from clsi.report.wording import Wording
from clsi.scales.results import Assessment, Estimate, Influence, Note
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings
from clsi.web.book import drafts, essays, findings, reviews, rubrics, suggestions
from clsi.web.book.assignments import one_assignment
from clsi.web.book.file import Book, Db
from clsi.web.book.recurring import offer_again
from clsi.web.book.rereading import is_being_reread
from clsi.web.book.scripts import undrafted
from clsi.wfst.files import open_lm

MOST_LESSONS = 500  # marked essays in a fit, which keeps it to seconds
MOST_PICKED = 100  # essays put in order of worth; the others follow as they came

_lm = functools.cache(open_lm)


def catch_up(book: Book, assignment: int, lm: Path | None) -> None:
    with book.reading() as db:
        unchecked, stale = findings.has_unchecked(db, assignment), suggestions.is_stale(db, assignment)
    if unchecked:
        check(book, assignment, lm)
    if stale:
        _refit(book, assignment, lm)


def model_file(book: Book, assignment: int, lm: Path | None) -> bytes:
    with book.reading() as db:
        task = one_assignment(db, assignment)
        marked, chain = _marked(db, task), drafts.drafts_of(db, assignment)
    # Teachers pass models around, so this one knows its essays by number, and needs no reader.
    lessons = [
        _lesson(*one, task, chain)._replace(name=Message("fit.text", number=n))
        for n, one in enumerate(marked, 1)
    ]
    model = _fit(task, lessons, lm)
    if not model:
        raise ClsiError(Message("mark.no_model", fewest=FEWEST_ESSAYS))
    with tempfile.TemporaryDirectory() as folder:
        model.save(path := Path(folder, "clsi.model"))
        return path.read_bytes()


def check(book: Book, assignment: int, lm: Path | None) -> None:
    """The whole class is read, since a sentence that classmates share earns no praise."""
    with book.reading() as db:
        task = one_assignment(db, assignment)
        rows = [one for one in essays.essays_of(db, assignment) if not one["problem"]]
        read, is_ordered = _as_read(db, rows), is_being_reread(db, assignment)
    if not rows:
        return
    if not is_ordered:
        marked = [one["mark"] is not None for one in rows]
        picked = pick_essays(_analyser(lm), Settings(), [essay.body for essay in read], MOST_PICKED, marked)
        order = dict.fromkeys([*(n for n, known in enumerate(marked) if known), *picked, *range(len(rows))])
        with book.writing() as db:
            essays.set_order(db, [rows[n]["id"] for n in order])
    scripts = list(pipeline.checked(Checker(_lm(lm), jobs=1, writers=task["writers"]), map(Script, read)))
    with book.writing() as db:
        if one_assignment(db, assignment)["writers"] == task["writers"]:
            for one, found, now in zip(rows, scripts, _as_read(db, rows), strict=True):
                if now.unsure == found.essay.unsure:  # or she has settled a character meanwhile
                    findings.add_findings(db, one, found)
            offer_again(db, assignment)


def _as_read(db: Db, rows: list[Row]) -> list[Essay]:
    return [essays.as_read(db, one) for one in rows]


def _refit(book: Book, assignment: int, lm: Path | None) -> None:
    with book.reading() as db:
        begun, task = suggestions.revision(db), one_assignment(db, assignment)
        rows = [one for one in essays.essays_of(db, assignment) if not one["problem"]]
        read, marked, chain = _as_read(db, rows), _marked(db, task), drafts.drafts_of(db, assignment)
        ratings, rubric = reviews.ratings_for(db, assignment), rubrics.rubric_of(task)
    lessons = [_lesson(*one, task, chain) for one in marked]
    if (model := _fit(task, lessons, lm)) and ratings:
        learn_ratings(
            ratings, model, [essays.as_essay(one) for one, _ in marked], rubric.criteria if rubric else ()
        )
    read = [replace(essay, id=essays.label(one), pupil=None) for one, essay in zip(rows, read, strict=True)]
    scripts = (
        scored(model, read, None, True, 1, reader=ratings)
        if model
        else pipeline.flagged(_lm(lm), list(map(Script, read)))
    )
    found = [_for_the_page(script.assessment) for script in scripts]
    if model and SUM in model.scales:
        found = [_by_rubric(book, *pair, lessons[0]) for pair in zip(rows, found, strict=True)]
    ids, learnt = [one["id"] for one in rows], {one["id"] for one, _ in marked}
    own = [
        lesson for lesson, (one, _) in zip(lessons, marked, strict=True) if one["assignment"] == assignment
    ]
    average = fmean(one.mark_on(_scale(task, lessons)) for one in own or lessons) if model else None
    with book.writing() as db:
        # A mark that came meanwhile only calls for another fit. A deletion or a new range voids this one.
        same_task = one_assignment(db, assignment)["version"] == task["version"]
        if same_task and suggestions.all_exist(db, learnt.union(ids)):
            suggestions.save_fit(
                db, assignment, begun, len(own), len(marked) - len(own), average, _reliability(model)
            )
            suggestions.save_suggestions(db, dict(zip(ids, found, strict=True)), learnt if model else ())


def _reliability(model: Model | None) -> Message | None:
    if not model:
        return None
    sentences = {lang: reliability(model.scales, model.validation, Wording(lang)) for lang in LANGUAGES}
    return Message("common.translated", **sentences)


def _for_the_page(assessment: Assessment) -> Assessment:
    """A copy of a marked classmate is flagged once, and the reasons begin with the score that they add to."""
    flags = [flag for flag in assessment.flags if flag.code != "unrated"]  # the reader may yet come to it
    influences = assessment.influences
    if any(flag.code == "copy_in_batch" for flag in flags):
        flags = [flag for flag in flags if flag.code != "copy_of_training"]
    if assessment.start is not None:
        start = Note.of("start", Message("scores.start", score=assessment.start))
        influences = [Influence(start, None), *influences]
    return replace(assessment, flags=flags, influences=influences)


def _by_rubric(book: Book, essay: Row, assessment: Assessment, lesson: Lesson) -> Assessment:
    """Less its deductions as they stand, and with the traits on which she gives everyone the same."""
    with book.reading() as db:  # one long transaction would hold up her saves
        grading = undrafted(db, essay).grading
    if not (grading and assessment.estimates):
        return assessment
    same = {
        name: Estimate(*[mark] * 4)
        for name, mark in lesson.traits.items()
        if name not in assessment.estimates
    }
    return less_deductions(replace(assessment, estimates=assessment.estimates | same), grading)


def _marked(db: Db, task: Row) -> list[tuple[Row, dict[str, float]]]:
    """The essays to learn from. If she marks these mostly by trait, only such essays, with those marks.

    A whole mark already holds its deductions, so the two kinds are not learnt together.
    """
    marked, rubric = essays.lessons(db, task["id"], MOST_LESSONS), rubrics.rubric_of(task)
    by_trait = rubrics.by_same_traits(db, marked, rubric) if rubric else []
    own = [
        sum(one["assignment"] == task["id"] for one in rows)
        for rows in (marked, (one for one, _ in by_trait))
    ]
    return (
        by_trait if len(by_trait) >= FEWEST_ESSAYS and 2 * own[1] >= own[0] else [(one, {}) for one in marked]
    )


def _fit(task: Row, lessons: list[Lesson], lm: Path | None) -> Model | None:
    return None if task["high"] is None else fit_on(lessons, _scale(task, lessons), _lm(lm), task["writers"])


def _scale(task: Row, lessons: list[Lesson]) -> Scale:
    return scale_for(task["low"], task["high"], lessons)


def _lesson(essay: Row, traits: dict[str, float], task: Row, chain: list[int]) -> Lesson:
    """`chain` has the assignments that are drafts of this one, in which a pupil may repeat herself."""
    name, read = essays.label(essay), essays.as_essay(essay)
    if essay["assignment"] != task["id"]:
        name = f"{name}《{essay['title']}》"
    if essay["class_name"] != task["class_name"]:
        name = f"{essay['class_name']} {name}"
    writer = essays.label(essay) if essay["assignment"] in chain else name
    return Lesson(
        name, read.body, read.prompt or "", essay["mark"], essay["low"], essay["high"], writer, traits
    )


def _analyser(lm: Path | None) -> Analyser:
    analyser = open_analyser(Settings(), _lm(lm), None)
    assert analyser
    return analyser
