"""The pipeline's last step: scripts under a rubric, and which marks a model learns under one."""

import logging
import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from clsi.errors import ClsiError
from clsi.files.essays.teachers_mark import was_deducted
from clsi.marking.rubrics.deductions import deductions_of
from clsi.marking.rubrics.grading import Grading
from clsi.marking.rubrics.rubric import Rubric
from clsi.marking.rubrics.trait_columns import trait_marks
from clsi.marking.script import REFUSED_MARK, Script
from clsi.messages import Message
from clsi.model.trait_sums import SUM
from clsi.scales.results import Assessment, Estimate, Influence, Note
from clsi.scales.scale import Scale

_log = logging.getLogger(__name__)


def by_traits(
    script: Script, rubric: Rubric, traits: Mapping[str, float], waived: Collection[str] = ()
) -> Script:
    """Her marks for every trait give the mark. From one given as a whole, nothing is taken off."""
    grading = Grading(rubric, traits, deductions_of(script, rubric.deductions, waived), True)
    mark = script.mark if script.is_marked or grading.total is None else grading.total
    return replace(
        script, mark=mark, grading=grading._replace(taken_off=mark is not None and mark == grading.total)
    )


def graded(scripts: Iterable[Script], rubric: Rubric, scales: Mapping[str, Scale]) -> Iterator[Script]:
    """By the marks in each essay's row. `scales` are those of their marks or scores, the main one first."""
    grades = next((scale.grades for scale in scales.values()), ())
    for script in scripts:
        if script.is_marked and rubric.full and not grades and not 0 <= (script.mark or 0) <= rubric.full:
            place, mark = script.essay.place, script.mark
            raise ClsiError(Message("rubric.mark_outside", place=place, mark=mark, full=rubric.full))
        script = by_traits(script, rubric, {} if grades else trait_marks(script.essay, rubric))
        assert script.grading
        taken_off = script.grading.taken_off if script.is_marked else SUM in scales
        assessment = less_deductions(script.assessment, script.grading)
        grading = script.grading._replace(taken_off=taken_off, grades=grades)
        yield _unless_outdated(replace(script, assessment=assessment, grading=grading), grading.total)


def _unless_outdated(script: Script, total: float | None) -> Script:
    """In a sheet of results, a mark that was the sum no longer is. She may have changed either."""
    if total is None or not script.is_marked or script.mark == total or not was_deducted(script.essay):
        return script
    why = Message("rubric.not_the_sum", mark=script.mark, total=total)
    _log.warning(Message("common.labelled", label=script.essay.place, text=why))
    flags = [*script.flags, Note.of(REFUSED_MARK, why)]
    return replace(script, mark=math.nan, assessment=replace(script.assessment, flags=flags))


def less_deductions(assessment: Assessment, grading: Grading) -> Assessment:
    """For a model that learned the sum of the traits. Each deduction is a reason too."""
    if SUM not in assessment.estimates:
        return assessment
    lower = Estimate(*map(grading.less_deductions, assessment.estimates[SUM]))
    reasons = [Influence(Note.of(one.code, one.text), -one.points) for one in grading.standing]
    influences = assessment.influences + reasons * (assessment.start is not None)
    return replace(assessment, estimates=assessment.estimates | {SUM: lower}, influences=influences)


def require_same_scale(rubric: Rubric, scales: Mapping[str, Scale]) -> None:
    """Or every score would be given a band that nobody meant."""
    name, scale = next(iter(scales.items()))
    if len(rubric.traits) > 1 and name in [trait.name for trait in rubric.traits]:
        raise ClsiError(Message("rubric.model_of_a_trait", name=name))
    full = rubric.full or math.nan
    if not scale.grades and (scale.high > full or scale.high < full / 2):
        raise ClsiError(Message("rubric.other_scale", scale=scale.describe(), full=full))
