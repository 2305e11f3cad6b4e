"""The whole audit of one column of machine scores."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from clsi.errors import ClsiError
from clsi.evaluation import gaps, levels, metrics, second_marking, verdict, within
from clsi.evaluation.fairness import REGRESSIONS, Grouping, LengthBias, audit_groups, audit_length, numbered
from clsi.evaluation.metrics import Interval, Undefined
from clsi.evaluation.monitoring import Marking, Monitoring, monitor
from clsi.evaluation.raters import Rater, audit_rater, prmse
from clsi.evaluation.second_marking import SecondMarking
from clsi.evaluation.verdict import Check
from clsi.messages import Message
from clsi.model.audit_columns import MOST_VALUES
from clsi.model.mismarking import FirstMarks, disagreements
from clsi.scales.scale import Scale


@dataclass
class Omission:
    """A row that was left out, or a second score that was."""

    place: str
    column: str
    code: str  # "blank", "not_a_score" or "not_scored"
    detail: str = ""


@dataclass
class Scores:
    """What is audited: a row for each essay that has both a human and a machine score."""

    human: np.ndarray
    machine: np.ndarray  # on the scale
    raw: np.ndarray  # the same before rounding
    scale: Scale
    source: dict[str, str]  # the data, the model and the columns, by which the audit can be repeated
    groups: dict[str, list[str]] = field(default_factory=dict)
    raters: dict[str, np.ndarray] = field(default_factory=dict)  # NaN where there is no second score
    lengths: np.ndarray | None = None
    prompts: np.ndarray | None = None  # numbered; only where there are several
    left_out: list[Omission] = field(default_factory=list)
    second_scores_left_out: list[Omission] = field(default_factory=list)
    seen_in_training: int = 0
    seen_held_out: bool = False  # whether those got their out-of-fold scores
    cross_validated: bool = False
    marking: Marking | None = None
    aspects: dict[str, np.ndarray] = field(default_factory=dict)  # the points that each gave each essay
    risks: np.ndarray | None = None  # of a mismark, where a model gave them
    learns_risks: bool = True  # otherwise, whether they may be learned from the second scores


@dataclass
class Audit:
    scores: Scores
    bias: float
    min_group: int
    seed: int
    figures: dict[str, float]
    intervals: dict[str, Interval | None]
    overrating: levels.End | Undefined
    underrating: levels.End | Undefined
    groupings: dict[str, Grouping]
    raters: dict[str, Rater]
    length_bias: LengthBias | Undefined
    middle_score: dict[str, float]  # that `score`, and the figures of a scorer that always gives it
    second_marking: SecondMarking | Undefined = field(default_factory=lambda: Undefined("no_double_scores"))
    monitoring: Monitoring | Undefined | None = None

    @property
    def checks(self) -> list[Check]:
        n, checks = len(self.scores.human), []
        if (prompts := self.scores.prompts) is not None:
            sharing = int(np.sum(np.bincount(prompts)[prompts] > 1))
            for name in ("qwk_within_prompts", "pearson_within_prompts"):
                figure = self.figures[name], self.intervals[name]
                checks.append(Check(name, None, None, *figure, verdict.judge(name, *figure, sharing)))
        for name in ("qwk", "pearson_unrounded", "smd_unrounded"):
            figure = self.figures[name], self.intervals[name]
            checks.append(Check(name, None, None, *figure, verdict.judge(name, *figure, n)))
        for column, rater in self.raters.items():
            figure = rater.degradation, rater.degradation_interval
            status = verdict.judge("degradation", *figure, rater.n)
            checks.append(Check("degradation", column, None, *figure, status))
        for column, grouping in self.groupings.items():
            p = grouping.overall_score_difference.p
            for name, group in grouping.groups.items():
                figure = group.dsm_unrounded, group.dsm_interval
                status = verdict.TOO_SMALL if group.too_small else verdict.judge_group(*figure, n, p)
                checks.append(Check("dsm_unrounded", column, name, *figure, status))
            for name in REGRESSIONS:
                if (fit := getattr(grouping, name)).p < verdict.CLEAR_P and n >= verdict.FEWEST_ESSAYS:
                    checks.append(
                        Check(name, column, None, fit.adjusted_r2, None, verdict.FAILS, "regression")
                    )
        return checks

    @property
    def verdict(self) -> str:
        """Scores for texts that the model was taught can fail it, but cannot pass it."""
        found, scores = verdict.overall(self.checks), self.scores
        flattered = not scores.seen_held_out and 2 * scores.seen_in_training > len(scores.human)
        return verdict.UNDEFINED if found == verdict.PASSES and flattered else found


def audit(scores: Scores, bias: float | None = None, min_group: int = 30, seed: int = 0) -> Audit:
    human, machine, raw, scale = scores.human, scores.machine, scores.raw, scores.scale
    for column, labels in scores.groups.items():
        if (count := len(numbered(labels)[0])) > MOST_VALUES:
            raise ClsiError(Message("audit.many_groups", column=column, count=count, most=MOST_VALUES))
    bias = scale.bias if bias is None else bias
    headline = partial(_headline, bias=bias)
    figures = headline(human, machine, raw) | {
        "qwk_unrounded": metrics.qwk(human, raw),
        "rmse_unrounded": metrics.rmse(human, raw),
        "smd": metrics.smd(human, machine),
    }
    intervals = metrics.bootstrap_each(headline, human, machine, raw, seed=seed)
    if scores.prompts is not None:
        for name, statistic, own in (("qwk", within.qwk, machine), ("pearson", within.pearson, raw)):
            units = within.moments(scores.prompts, human, own)
            figures[f"{name}_within_prompts"] = statistic(units)
            intervals[f"{name}_within_prompts"] = metrics.bootstrap(statistic, units, seed=seed)
        columns = scores.prompts, human, machine
        figures["mean_qwk_per_prompt"] = metrics.mean_qwk(*columns)
        intervals["mean_qwk_per_prompt"] = metrics.bootstrap(metrics.mean_qwk, *columns, seed=seed)
    raters = {name: audit_rater(second, human, machine, bias, seed) for name, second in scores.raters.items()}
    if raters:
        ratings = np.column_stack([human, *scores.raters.values()])
        figures["prmse_unrounded"] = prmse(ratings, raw)
        intervals["prmse_unrounded"] = metrics.bootstrap(prmse, ratings, raw, seed=seed)
    lengths = scores.lengths
    result = Audit(
        scores,
        bias,
        min_group,
        seed,
        figures,
        intervals,
        overrating=levels.pulled_in(human, machine, scale, bias, 1),
        underrating=levels.pulled_in(human, machine, scale, bias, -1),
        groupings={
            column: audit_groups(labels, human, machine, raw, min_group, seed)
            for column, labels in scores.groups.items()
        },
        raters=raters,
        length_bias=Undefined("no_text") if lengths is None else audit_length(lengths, human, raw, seed),
        middle_score=_middle_score(human, scale, bias),
    )
    if scores.groups or raters:
        _add_second_marking(result)
    if scores.marking:
        result.monitoring = monitor(scores.marking, human, raw, scores.prompts, min_group)
    return result


def _middle_score(human: np.ndarray, scale: Scale, bias: float) -> dict[str, float]:
    always = scale.round(np.full(len(human), (scale.low + scale.high) / 2))
    figures = _headline(human, always, always, bias)
    names = ("adjacent_agreement", "exact_agreement", "fairness_coefficient", "rmse")
    return {"score": float(always[0])} | {name: figures[name] for name in names}


def _add_second_marking(audit: Audit) -> None:
    """What each budget would catch; and each group's gap, split up and under second marking."""
    scores, seed = audit.scores, audit.seed
    human, raw, seconds = scores.human, scores.raw, list(scores.raters.values())
    disagreed = disagreements(human, seconds, scores.scale)
    if (risks := scores.risks) is None:
        marks = FirstMarks(
            human, raw, np.zeros(len(human), int) if scores.prompts is None else scores.prompts
        )
        known = disagreed if scores.learns_risks else np.full(len(human), np.nan)
        risks = second_marking.cross_fitted_risks(marks, scores.scale, known, seed)
    audit.second_marking = second_marking.audit_budgets(risks, human - raw, disagreed, scores.scale, seed)
    referred = second_marking.referred(risks, gaps.BUDGET, seed)
    second = np.ma.masked_invalid([np.full(len(human), np.nan), *seconds]).mean(axis=0).filled(np.nan)
    for column, labels in scores.groups.items():
        names, group = numbered(labels)
        found = gaps.split_gaps(group, human, scores.machine, raw, scores.aspects, referred, second, seed)
        for name, gap in zip(names.tolist(), found or (), strict=False):
            own = audit.groupings[column].groups[name]
            own.gap = None if own.too_small else gap


def _headline(human: np.ndarray, machine: np.ndarray, raw: np.ndarray, bias: float) -> dict[str, float]:
    return metrics.criteria(human, machine, bias) | {
        "exact_agreement": metrics.agreement(human, machine),
        "rmse": metrics.rmse(human, machine),
        "pearson_unrounded": metrics.pearson(human, raw),
        "smd_unrounded": metrics.smd(human, raw),
    }
