"""The pipeline's last step: scripts under a rubric, and which marks a model learns under one."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from clsi.errors import ClsiError
from clsi.marking.rubrics.deductions import deductions_of
from clsi.marking.rubrics.grading import Grading
from clsi.marking.rubrics.rubric import Rubric
from clsi.marking.rubrics.trait_columns import SUM, trait_marks
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.scales.results import Assessment, Estimate, Influence, Note
from clsi.scales.scale import Scale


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
        assessment = (
            _less_deductions(script.assessment, script.grading) if SUM in scales else script.assessment
        )
        grading = script.grading._replace(taken_off=taken_off, grades=grades)
        yield replace(script, assessment=assessment, grading=grading)


def _less_deductions(assessment: Assessment, grading: Grading) -> Assessment:
    """For a model that learned the sum of the traits. Each deduction is a reason too."""
    if not assessment.estimates:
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
