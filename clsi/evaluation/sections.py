"""An audit as titled tables and sentences. The terminal and the report both show these."""

from collections import defaultdict
from dataclasses import dataclass, field

from clsi.evaluation import levels, verdict
from clsi.evaluation.audit import Audit, Omission
from clsi.evaluation.fairness import Grouping
from clsi.evaluation.findings import check_name
from clsi.evaluation.metrics import Undefined
from clsi.evaluation.wording import Wording

MOST_LEVELS = 12  # more are shown in bands
REGRESSIONS = ("overall_score_accuracy", "overall_score_difference", "conditional_score_difference")

# What each name given to --metric shows.
METRICS = {
    "agreement": ("adjacent_agreement", "exact_agreement"),
    "fairness": ("fairness_coefficient",),
    "qwk": ("qwk", "mean_qwk_per_prompt", "qwk_unrounded"),
    "spearman": ("spearman",),
    "pearson": ("pearson", "pearson_unrounded"),
}
ALL_FIGURES = (*(name for names in METRICS.values() for name in names), "rmse", "smd_unrounded")


@dataclass
class Section:
    title: str
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def thresholds(audit: Audit, say: Wording) -> Section:
    def limit(figure: str) -> str:
        low, high = verdict.ALLOWED[figure]
        return f"±{high:.2f}" if low == -high else f"≥ {low:.2f}" if low > 0 else f"≤ {high:.2f}"

    return Section(
        say("Against the thresholds", "对照标准"),
        [*_figure_header(say), say("Threshold", "标准"), say("Result", "结论")],
        [
            [
                check_name(c.figure, c.column, say),
                say.figure(c.value),
                say.interval(c.interval),
                limit(c.figure),
                say.term(c.status),
            ]
            for c in audit.checks
            if c.group is None
        ],
    )


def figures(audit: Audit, say: Wording, names: tuple[str, ...] = ALL_FIGURES) -> Section:
    return Section(
        say("Agreement with the human scores", "与人工分的一致性"),
        _figure_header(say),
        [
            [say.term(name), say.figure(audit.figures[name]), say.interval(audit.intervals.get(name))]
            for name in names
            if name in audit.figures
        ],
        [
            say(
                f"Bias {audit.bias:g}: two scores agree when they are at most that far apart.",
                f"容差为 {audit.bias:g}：两个分数相差不超过此数即算一致。",
            )
        ],
    )


def by_level(audit: Audit, say: Wording) -> Section:
    scores = audit.scores
    return Section(
        say("By score level", "各分数等级的误差"),
        [
            *(say("Human score", "人工分"), say("Essays", "篇数"), say("Exact", "完全一致")),
            *(say(f"Within {audit.bias:g}", f"相差 ≤ {audit.bias:g}"), say("Mean error", "平均误差")),
        ],
        [
            [
                *(level.score, str(level.n), say.share(level.exact_agreement)),
                *(say.share(level.adjacent_agreement), say.figure(level.mean_error, "+z.2f")),
            ]
            for level in levels.by_level(scores.human, scores.machine, scores.scale, audit.bias, MOST_LEVELS)
        ],
    )


def confusion(audit: Audit, say: Wording) -> Section:
    matrix = levels.confusion(audit.scores.human, audit.scores.machine, audit.scores.scale, MOST_LEVELS)
    return Section(
        say("Confusion matrix", "混淆矩阵"),
        [say("Human \\ machine", "人工 \\ 机器"), *matrix.levels],
        [[name, *map(str, counts)] for name, counts in zip(matrix.levels, matrix.counts, strict=True)],
    )


def ends(audit: Audit, say: Wording) -> Section:
    title = say("Overrating and underrating", "高估与低估")
    weakest, best = audit.overrating, audit.underrating
    if isinstance(weakest, Undefined) or isinstance(best, Undefined):
        return Section(title, notes=[say.figure(Undefined("one_human_level"))])
    always = audit.scores.scale.name(levels.commonest(audit.scores.human))
    beyond = say(f"  by more than {audit.bias:g}", f"　其中相差超过 {audit.bias:g}")
    rows = []
    for label, end in (
        (say(f"Weakest (≤ {weakest.cut}) scored too high", f"最弱的（≤ {weakest.cut}）被评高"), weakest),
        (say(f"Best (≥ {best.cut}) scored too low", f"最好的（≥ {best.cut}）被评低"), best),
    ):
        rows.append([label, str(end.n), say.share(end.rate), say.share(end.majority_rate)])
        rows.append([beyond, "", say.share(end.rate_beyond_bias), say.share(end.majority_rate_beyond_bias)])
    header = ["", say("Essays", "篇数"), say("Machine", "机器"), say(f"Always {always}", f"一律给 {always}")]
    return Section(title, header, rows)


def groups(audit: Audit, column: str, say: Wording) -> Section:
    statuses = {c.group: c.status for c in audit.checks if c.column == column}
    return Section(
        say(f"Groups by {column}", f"按 {column} 分组"),
        [
            *(say("Group", "群体"), say("Essays", "篇数"), "QWK", "DSM"),
            *(say("95% interval", "95% 区间"), say("Result", "结论")),
        ],
        [
            [
                *(name, str(group.n), say.figure(group.qwk), say.figure(group.dsm_unrounded, "+z.3f")),
                *(say.interval(group.dsm_interval, "+z.3f"), say.term(statuses[name])),
            ]
            for name, group in audit.groupings[column].groups.items()
        ],
        [
            say(
                "Above 0, the machine favours the group. A DSM fails if past ±0.10 and clearly not 0.",
                "DSM（标准化均值之差）大于 0，表示机器偏向该群体；超出 ±0.10 且明显不为 0 即未达标。",
            )
        ],
    )


def regressions(grouping: Grouping, column: str, say: Wording) -> Section:
    fits = {name: getattr(grouping, name) for name in REGRESSIONS}
    return Section(
        say(f"Does {column} explain the errors?", f"{column} 能否解释误差"),
        [say("Regression", "回归"), say("Adjusted R²", "调整 R²"), "p"],
        [
            [
                say.term(name),
                say.figure(fit.adjusted_r2, "z.4f"),
                say.figure(fit.p, ".2g") if fit.p >= 0 else "",
            ]
            for name, fit in fits.items()
        ],
    )


def raters(audit: Audit, say: Wording) -> Section:
    second = audit.raters.values()
    interval = say.interval(audit.intervals["prmse_unrounded"])
    return Section(
        say("Beside a second rater", "与第二评分员比较"),
        ["", *audit.raters],
        [
            [say("Essays scored twice", "双评篇数"), *(str(r.n) for r in second)],
            [
                say("Exact agreement of the humans", "人工间完全一致率"),
                *(say.share(r.exact_agreement) for r in second),
            ],
            [say("QWK of the humans", "人工间 QWK"), *(say.figure(r.qwk) for r in second)],
            [
                say("The machine's QWK there", "机器在这些作文上的 QWK"),
                *(say.figure(r.machine_qwk) for r in second),
            ],
            [say.term("degradation"), *(say.figure(r.degradation) for r in second)],
        ],
        [f"PRMSE {say.figure(audit.figures['prmse_unrounded'])}" + (f" ({interval})" if interval else "")],
    )


def length(audit: Audit, say: Wording) -> Section:
    title, bias = say("Length bias", "篇幅偏向"), audit.length_bias
    if isinstance(bias, Undefined):
        return Section(title, notes=[say.figure(bias)])
    interval = bias.difference_interval
    if interval is None or len(audit.scores.human) < verdict.FEWEST_ESSAYS:
        finding = say("There are too few essays to tell.", "样本不足，无法判断。")
    elif interval.low > 0:
        finding = say("The machine leans on length more than the humans do.", "机器比人工更看重篇幅。")
    elif interval.high < 0:
        finding = say("The machine leans on length less than the humans do.", "机器不如人工看重篇幅。")
    else:
        finding = say(
            "No clear difference in how much they lean on length.", "两者看重篇幅的程度没有明显差别。"
        )
    return Section(
        title,
        [say("Spearman with length", "与篇幅的 Spearman 相关"), *_figure_header(say)[1:]],
        [
            [say("Humans", "人工"), say.figure(bias.human), ""],
            [say("Machine", "机器"), say.figure(bias.machine), ""],
            [say("Difference", "差值"), say.figure(bias.difference), say.interval(interval)],
        ],
        [finding],
    )


def omissions(audit: Audit, say: Wording, places: int) -> list[Section]:
    """What was left out, counted by reason, with the first `places` rows of each reason."""

    def section(title: str, omitted: list[Omission]) -> Section:
        by_reason = defaultdict(list)
        for o in omitted:
            by_reason[say(": ", "：").join(filter(None, [say.term(o.code), o.detail])), o.column].append(
                o.place
            )
        rows = [
            [*cause, str(len(where)), ", ".join(where[:places]) + (", …" if where[places:] else "")]
            for cause, where in by_reason.items()
        ]
        header = [say("Reason", "原因"), say("Column", "列"), say("Rows", "行数"), say("Where", "位置")]
        return Section(f"{title}{say(': ', '：')}{len(omitted)}", header, rows)

    lists = {
        say("Rows left out", "未计入的行"): audit.scores.left_out,
        say("Second scores left out", "未计入的第二评分"): audit.scores.second_scores_left_out,
    }
    return [section(title, omitted) for title, omitted in lists.items() if omitted]


def _figure_header(say: Wording) -> list[str]:
    return [say("Figure", "指标"), say("Value", "数值"), say("95% interval", "95% 区间")]
