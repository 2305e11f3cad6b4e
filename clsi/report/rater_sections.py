"""The audit's tables about people: second raters, budgets for second marking, and each rater's standing."""

import math

from clsi.evaluation import monitoring
from clsi.evaluation.audit import Audit
from clsi.evaluation.drift import Period, Spell
from clsi.evaluation.metrics import Interval, Undefined
from clsi.evaluation.monitoring import Monitoring, RaterFigures
from clsi.evaluation.second_marking import SecondMarking
from clsi.report import charts
from clsi.report.section import FAULT, Section
from clsi.report.wording import Wording

_SIGNED = "+z.2f"


def second_raters(audit: Audit, say: Wording) -> Section:
    second = audit.raters.values()
    prmse, interval = (
        say.figure(audit.figures["prmse_unrounded"]),
        say.interval(audit.intervals["prmse_unrounded"]),
    )
    figure = say("common.aside", text=prmse, aside=interval) if interval else prmse
    return Section(
        say("audit.beside_second_rater"),
        ["", *audit.raters],
        [
            [say("audit.essays_scored_twice"), *(str(r.n) for r in second)],
            [say("audit.exact_agreement_humans"), *(say.share(r.exact_agreement) for r in second)],
            [say("audit.qwk_humans"), *(say.figure(r.qwk) for r in second)],
            [say("audit.machine_qwk_there"), *(say.figure(r.machine_qwk) for r in second)],
            [say.term("degradation"), *(say.figure(r.degradation) for r in second)],
        ],
        [f"PRMSE {figure}", say("meanings.prmse")],
        ["", "", say("meanings.qwk_humans"), "", say("meanings.degradation")],
    )


def budgets(found: SecondMarking | Undefined, say: Wording) -> Section:
    if isinstance(found, Undefined):
        return Section(say("budgets.title"), notes=[say.figure(found)])
    key = "budgets.apart" if found.tolerance else "budgets.differ"
    return Section(
        say("budgets.title"),
        [
            say(key)
            for key in ("budgets.share", "audit.essays", "budgets.caught", "audit.interval", "budgets.by_gap")
        ],
        [
            [
                *(f"{budget.share:.0%}", str(budget.referred), f"{budget.caught:.0%}"),
                *(say.interval(budget.caught_interval, ".0%"), f"{budget.caught_by_gap:.0%}"),
            ]
            for budget in found.budgets
        ],
        [
            say(key, count=found.disagreements, total=found.n, tolerance=found.tolerance),
            say("meanings.budgets"),
        ],
        drawing=[charts.shares_axis(), *(charts.share_bar(budget.caught) for budget in found.budgets)],
    )


def rater_name(name: str, say: Wording) -> str:
    return name or say("raters.everyone")


def headline(found: Monitoring | Undefined, say: Wording) -> Section:
    """Who stands out, each with the rule that named them."""
    if isinstance(found, Undefined):
        return Section(say("raters.title"), notes=[say.figure(found)])
    judged = {name: rater for name, rater in found.raters.items() if _is_judged(rater)}
    named = {name: rater for name, rater in judged.items() if rater.findings}
    lines = [
        f"{FAULT} "
        + say("common.labelled", label=rater_name(name, say), text=_finding(code, rater, found, say))
        for name, rater in (named | _together(found)).items()
        for code in rater.findings
    ]
    doubts = [
        say("common.labelled", label=rater_name(name, say), text=_finding(code, rater, found, say))
        for name, rater in (judged | _together(found)).items()
        for code in rater.unexplained
    ]
    lines += doubts + [say("raters.either")] * bool(doubts)
    if named and len(found.raters) == 2:
        lines.append(say("raters.pair"))
    if not found.machine_usable:
        lines.append(say("raters.no_yardstick", correlation=found.machine_correlation))
    for key, count in (
        ("raters.without_rater", found.without_rater),
        ("raters.without_time", found.without_time),
        ("raters.untested", sum(not rater.drift_tested for rater in found.raters.values() if rater.chart)),
    ):
        lines += [say(key, count=count)] * bool(count)
    if not judged:
        return Section(say("raters.none_judged"), notes=[say("raters.needs"), *lines])
    if not named and found.together and found.together.drift:
        return Section(say("raters.all_drift"), notes=lines)
    if not named and doubts:
        return Section(say("raters.undecided"), notes=lines)
    if "" in judged:
        return Section(say("raters.all_drift" if named else "raters.all_steady"), notes=lines)
    title = say("raters.named" if named else "raters.none_named", count=len(named), total=len(judged))
    return Section(title, notes=lines or [say("raters.alike")])


def _together(found: Monitoring) -> dict[str, RaterFigures]:
    return {"": found.together} if found.together else {}


def charted(found: Monitoring) -> dict[str, RaterFigures]:
    """Those who drifted come first, and then the others who are named."""
    raters = (item for item in (_together(found) | found.raters).items() if item[1].chart)
    return dict(sorted(raters, key=lambda item: (not item[1].drift, not item[1].findings)))


def _is_judged(rater: RaterFigures) -> bool:
    return bool(rater.severity_interval or rater.drift_tested)


def _finding(code: str, rater: RaterFigures, found: Monitoring, say: Wording) -> str:
    if code in ("drift", "change") and (spell := rater.drift or rater.change):
        size = abs(spell.shift)
        return say(
            f"raters.{code}_up" if spell.shift > 0 else f"raters.{code}_down",
            when=period_name(spell, say),
            count=spell.n,
            size=size,
            points=size * found.standard_deviation,
        )
    size = abs(rater.severity)
    figures = {"spread": rater.spread, "consistency": -rater.consistency}
    return say(f"raters.{code}_finding", size=size, points=size * found.standard_deviation, **figures)


def period_name(period: Period | Spell, say: Wording) -> str:
    return period.start if period.start == period.end else say.between(period.start, period.end)


def shown(found: Monitoring) -> dict[str, RaterFigures]:
    return {name: rater for name, rater in found.raters.items() if not rater.too_small}


def standings(found: Monitoring, say: Wording) -> Section:
    """Raters with too few essays share the last row."""

    def cell(value: float, interval: Interval | None, style: str) -> str:
        if math.isnan(value) or not interval:
            return "-"
        return say("common.aside", text=say.figure(value, style), aside=say.interval(interval, style))

    def result(rater: RaterFigures) -> str:
        if rater.findings:
            return say.text([say(f"raters.{code}") for code in rater.findings])
        if rater.unexplained:
            return say("raters.unexplained")
        return say("raters.in_line" if rater.severity_interval else "raters.alone")

    raters = shown(found)
    rows = [
        [
            *(name, str(rater.n), cell(rater.severity, rater.severity_interval, _SIGNED)),
            cell(rater.spread, rater.spread_interval, ".2f"),
            *(cell(rater.consistency, rater.consistency_interval, _SIGNED), result(rater)),
        ]
        for name, rater in raters.items()
    ]
    if small := [rater.n for rater in found.raters.values() if rater.too_small]:
        rows.append([say("raters.folded", count=len(small)), str(sum(small)), "", "", "", say("raters.few")])
    low, high = monitoring.SPREAD_LIMITS
    return Section(
        say("raters.table"),
        [
            *(say("raters.rater"), say("audit.essays"), say("raters.severity")),
            *(say("raters.spread"), say("raters.consistency"), say("audit.result")),
        ],
        rows,
        [
            say("meanings.severity", points=found.standard_deviation, limit=monitoring.SEVERITY_LIMIT),
            say("meanings.spread", low=low, high=high),
            say("meanings.consistency", usual=found.machine_correlation, limit=monitoring.CONSISTENCY_LIMIT),
            say("raters.rule"),
        ],
        faults=[row for row, rater in enumerate(raters.values()) if rater.findings],
    )


def chart_reach(found: Monitoring) -> float:
    """All raters' charts have one scale."""
    points = [point for rater in charted(found).values() for point in rater.chart]
    return charts.reach((value for point in points for value in (point.severity, point.limit)), 0.5)


def control_charts(found: Monitoring, say: Wording) -> list[Section]:
    """For a terminal: of the raters who drifted, or of the only one."""
    end, only = chart_reach(found), len(found.raters) == 1
    return [
        Section(
            say("raters.chart", name=rater_name(name, say)),
            [say("raters.period"), say("audit.essays"), say("raters.severity")],
            [[period_name(p, say), str(p.n), say.figure(p.severity, _SIGNED)] for p in rater.chart],
            [say("raters.chart_key"), say("raters.drift_rule", limit=monitoring.DRIFT_LIMIT)],
            faults=[row for row, point in enumerate(rater.chart) if point.in_spell],
            drawing=[charts.axis(end), *(charts.point(p.severity, p.limit, end) for p in rater.chart)],
        )
        for name, rater in charted(found).items()
        if rater.drift or only
    ]
