"""An audit's verdict in plain sentences."""

from collections.abc import Iterator

from clsi.evaluation import verdict
from clsi.evaluation.audit import Audit
from clsi.evaluation.fairness import BLANK_GROUP
from clsi.evaluation.verdict import Check
from clsi.report.section import FAULT
from clsi.report.wording import Wording

POOLED = ("qwk", "pearson_unrounded")  # these also have a figure within prompts


def origin(audit: Audit, say: Wording) -> list[str]:
    """Which essays the figures are about."""
    scores, essays = audit.scores, say.essays(len(audit.scores.human))
    if scores.cross_validated:
        return [say("audit.cross_validated", essays=essays)]
    lines = [say("audit.from_table", essays=essays, data=scores.source["data"])]
    key = "audit.seen_held_out" if scores.seen_held_out else "audit.seen"
    return lines + [say(key, count=scores.seen_in_training)] * bool(scores.seen_in_training)


def group_name(name: str, say: Wording) -> str:
    return say.term("blank_group") if name == BLANK_GROUP else name


def check_name(audit: Audit, figure: str, column: str | None, say: Wording, groups: str = "") -> str:
    subject = " = ".join(filter(None, [column, groups]))
    if audit.scores.prompts is not None and figure in POOLED:
        subject = say.term("pooled")
    return say("common.aside", text=say.term(figure), aside=subject) if subject else say.term(figure)


def conclusion(audit: Audit, say: Wording) -> list[str]:
    """What may be done with the scores, and then why."""
    advice = {
        verdict.PASSES: say("audit.passes"),
        verdict.FAILS: say("audit.fails"),
    }
    unsettled = say("audit.unsettled")
    checks = audit.checks
    failed = [c for c in checks if c.status == verdict.FAILS]
    doubtful = [c for c in checks if c.status == verdict.TOO_FEW]
    lists = {
        say("audit.perhaps_outside"): [c for c in doubtful if not c.meets_threshold],
        say("audit.perhaps_within"): [c for c in doubtful if c.meets_threshold],
        say("audit.undefined"): [c for c in checks if c.status == verdict.UNDEFINED],
    }
    return [
        advice.get(audit.verdict, unsettled),
        *(f"{FAULT} {_failure(audit, check, say)}" for check in failed),
        *(
            say("audit.listed", label=label, names=_names(audit, found, say))
            for label, found in lists.items()
            if found
        ),
        *_too_small(audit, say),
    ]


def _names(audit: Audit, checks: list[Check], say: Wording) -> str:
    """The groups of one column are named together."""
    groups: dict[tuple[str, str | None], list[str]] = {}
    for check in checks:
        groups.setdefault((check.figure, check.column), []).append(group_name(check.group or "", say))
    names = (check_name(audit, *key, say, say.text(named)) for key, named in groups.items())
    return say("common.semicolon").join(names)


def _too_small(audit: Audit, say: Wording) -> Iterator[str]:
    for column, grouping in audit.groupings.items():
        if small := {name: group.n for name, group in grouping.groups.items() if group.too_small}:
            names = [say("common.aside", text=group_name(name, say), aside=n) for name, n in small.items()]
            yield say("groups.too_small", column=column, fewest=audit.min_group, names=names)


def _failure(audit: Audit, check: Check, say: Wording) -> str:
    """The figure, and the rule that failed it."""
    if check.rule == "regression":
        return say(f"groups.{check.figure}", column=check.column, share=check.value)
    low, high = verdict.ALLOWED[check.figure]
    if check.group is None:
        key = (
            "audit.fails_outside" if low == -high else "audit.fails_under" if low > 0 else "audit.fails_over"
        )
        name, limit = check_name(audit, check.figure, check.column, say), low if low > 0 else high
        return say(key, name=name, value=check.value, interval=say.interval(check.interval), limit=limit)
    assert check.column
    key, gap = "audit.overrates" if check.value > 0 else "audit.underrates", abs(check.value)
    value = format(check.value, "+.3f" if round(gap, 3) > high else "+.5f")  # never "0.100 is outside 0.10"
    sentences = [
        say(key, group=group_name(check.group, say), gap=gap),
        say(
            f"groups.rule_{check.rule}",
            interval=say.interval(check.interval, "+z.3f"),
            value=value,
            limit=high,
        ),
    ]
    if split := audit.groupings[check.column].groups[check.group].gap:
        sentences.append(say("groups.of_which", expected=split.expected, added=split.added))
    return say("common.space").join(sentences)
