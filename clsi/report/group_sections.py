"""The audit's tables about groups of writers."""

from clsi.evaluation import verdict
from clsi.evaluation.audit import Audit
from clsi.evaluation.fairness import REGRESSIONS, Group, Grouping
from clsi.evaluation.gaps import BUDGET, Gap
from clsi.evaluation.metrics import Undefined
from clsi.report.findings import group_name
from clsi.report.section import Section
from clsi.report.wording import Wording
from clsi.text.batches import batches

_ACROSS = 8  # groups side by side
_SIGNED = "+z.2f"


def judged(audit: Audit, column: str) -> dict[str, Group]:
    return {name: group for name, group in audit.groupings[column].groups.items() if not group.too_small}


def groups(audit: Audit, column: str, say: Wording) -> Section:
    """Groups that are too small share the last row."""
    statuses = {c.group: c.status for c in audit.checks if c.column == column}
    shown, grouping = judged(audit, column), audit.groupings[column]
    rows = [
        [
            *(group_name(name, say), str(group.n), say.figure(group.qwk)),
            *(say.figure(group.dsm_unrounded, "+z.3f"), say.interval(group.dsm_interval, "+z.3f")),
            say.term(statuses[name]),
        ]
        for name, group in shown.items()
    ]
    if small := {name: group.n for name, group in grouping.groups.items() if group.too_small}:
        label = say("groups.folded", count=len(small), fewest=audit.min_group)
        label = label if len(small) > 1 else group_name(next(iter(small)), say)
        rows.append([label, str(sum(small.values())), "", "", "", say.term(verdict.TOO_SMALL)])
    return Section(
        say("audit.groups_by", column=column),
        [say("audit.group"), say("audit.essays"), "QWK", "DSM", say("audit.interval"), say("audit.result")],
        rows,
        [say("meanings.dsm"), say("groups.rule", limit=verdict.ALLOWED["dsm_unrounded"].high)],
        faults=[row for row, name in enumerate(shown) if statuses[name] == verdict.FAILS],
    )


def regressions(grouping: Grouping, column: str, say: Wording) -> Section:
    def p(value: float) -> str:
        return "< 0.001" if value < 0.001 else f"{value:.3f}" if value >= 0 else ""

    fits = {name: getattr(grouping, name) for name in REGRESSIONS}
    return Section(
        say("audit.explains", column=column),
        [say("audit.regression"), say("audit.adjusted_r2"), "p"],
        [[say.term(name), say.figure(fit.adjusted_r2, "z.4f"), p(fit.p)] for name, fit in fits.items()],
        [say("meanings.regressions", limit=verdict.CLEAR_P)],
        [say(f"meanings.{name}") for name in fits],
        [row for row, fit in enumerate(fits.values()) if fit.p < verdict.CLEAR_P],
    )


def gaps(audit: Audit, column: str, say: Wording) -> list[Section]:
    """Where the gaps come from, and what second marking leaves of them."""
    found = {name: group.gap for name, group in judged(audit, column).items() if group.gap}
    if not found or len(audit.groupings[column].groups) < 2:
        return []
    dsm = {name: say.figure(gap.expected + gap.added, _SIGNED) for name, gap in found.items()}
    split = Section(
        say("groups.split"),
        [say("audit.group"), "DSM", say("groups.expected"), say("groups.added"), say("groups.its_interval")],
        [
            [
                *(group_name(name, say), dsm[name], say.figure(gap.expected, _SIGNED)),
                *(say.figure(gap.added, _SIGNED), say.interval(gap.added_interval, _SIGNED)),
            ]
            for name, gap in found.items()
        ],
        [say("meanings.expected"), say("meanings.added")],
    )
    aspects = [_aspects({name: found[name] for name in names}, say) for names in batches(found, _ACROSS)]
    return [split, *(section for section in aspects if section.rows), _remaining(found, dsm, say)]


def _aspects(found: dict[str, Gap], say: Wording) -> Section:
    codes = list(next(iter(found.values())).aspects)
    codes.sort(key=lambda code: (code == "other", -max(abs(gap.aspects[code]) for gap in found.values())))
    return Section(
        say("groups.aspects"),
        [say("groups.aspect"), *(group_name(name, say) for name in found)],
        [
            [say(f"reasons.{code}"), *(say.figure(gap.aspects[code], _SIGNED) for gap in found.values())]
            for code in codes
        ],
        [say("meanings.aspects")],
    )


def _remaining(found: dict[str, Gap], dsm: dict[str, str], say: Wording) -> Section:
    header = [say("audit.group"), say("groups.alone"), say("groups.referred"), say("groups.prevails")]
    rows = [
        [
            group_name(name, say),
            dsm[name],
            f"{gap.referred:.0%}",
            say.figure(gap.if_machine_prevails, _SIGNED),
        ]
        for name, gap in found.items()
    ]
    measured = [gap.with_second_marks for gap in found.values()]
    if not all(isinstance(value, Undefined) for value in measured):
        header.append(say("groups.measured"))
        for row, value in zip(rows, measured, strict=True):
            row.append("-" if isinstance(value, Undefined) else say.figure(value, _SIGNED))
    return Section(say("groups.remaining", share=BUDGET), header, rows, [say("meanings.remaining")])
