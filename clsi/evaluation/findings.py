"""An audit's verdict in plain sentences."""

from clsi.evaluation import verdict
from clsi.evaluation.audit import Audit
from clsi.evaluation.verdict import Check
from clsi.evaluation.wording import Wording


def origin(audit: Audit, say: Wording) -> list[str]:
    """Which essays the figures are about."""
    scores, essays = audit.scores, say.essays(len(audit.scores.human))
    if scores.cross_validated:
        return [
            say(
                f"{essays}, from the cross-validation kept by fit: each was scored by a model that had not "
                "seen it.",
                f"共 {essays}，取自训练时保存的交叉验证：每篇都由未见过它的模型评分。",
            )
        ]
    lines = [say(f"{essays} from {scores.source['data']}.", f"共 {essays}，取自 {scores.source['data']}。")]
    if seen := scores.seen_in_training:
        lines.append(
            say(
                f"{seen:,} of them were in training, so these figures flatter the model.",
                f"其中 {seen:,} 篇参与过训练，因此以下数字偏于乐观。",
            )
        )
    return lines


def check_name(figure: str, column: str | None, say: Wording, groups: str = "") -> str:
    subject = " = ".join(filter(None, [column, groups]))
    return say.term(figure) + (say(f" ({subject})", f"（{subject}）") if subject else "")


def conclusion(audit: Audit, say: Wording) -> list[str]:
    """What may be done with the scores, and then why."""
    advice = {
        verdict.PASSES: say("These scores meet the usual thresholds.", "这些机器分达到了通行标准。"),
        verdict.FAILS: say("These scores should not be used alone.", "这些机器分不宜单独使用。"),
    }
    unsettled = say(
        "This data cannot show that the scores are good enough.", "现有数据尚不能证明机器分达标。"
    )
    checks = audit.checks
    failed = [c for c in checks if c.status == verdict.FAILS]
    doubtful = [c for c in checks if c.status == verdict.TOO_FEW]
    lists = {
        say("Short of the usual thresholds", "未达通行标准"): failed,
        say("Outside the thresholds, but too few essays to be sure", "数值未达标准，但样本不足以确定"): [
            c for c in doubtful if not c.meets_threshold
        ],
        say("Within the thresholds, but too few essays to be sure", "数值符合标准，但样本不足以确定"): [
            c for c in doubtful if c.meets_threshold
        ],
        say("Undefined", "无法计算"): [c for c in checks if c.status == verdict.UNDEFINED],
        say("Too small to judge", "人数太少，不作判断"): [c for c in checks if c.status == verdict.TOO_SMALL],
    }
    return [
        advice.get(audit.verdict, unsettled),
        *(_favour(check, say) for check in failed if check.group),
        *(
            say("{}: {}.", "{}：{}。").format(label, _names(found, say))
            for label, found in lists.items()
            if found
        ),
    ]


def _names(checks: list[Check], say: Wording) -> str:
    """The groups of one column are named together."""
    groups: dict[tuple[str, str | None], list[str]] = {}
    for check in checks:
        groups.setdefault((check.figure, check.column), []).append(check.group or "")
    names = (check_name(*key, say, say(", ", "、").join(named)) for key, named in groups.items())
    return say("; ", "；").join(names)


def _favour(check: Check, say: Wording) -> str:
    verb = say("overrates", "高估") if check.value > 0 else say("underrates", "低估")
    return say(
        f"The machine {verb} the group {check.group} by {abs(check.value):.2f} standard deviations.",
        f"机器把“{check.group}”群体{verb}了 {abs(check.value):.2f} 个标准差。",
    )
