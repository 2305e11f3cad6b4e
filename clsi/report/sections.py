"""An audit as titled tables and sentences. The terminal and the report both show these."""

from collections import defaultdict

from clsi.evaluation import levels, verdict
from clsi.evaluation.audit import Audit, Omission
from clsi.evaluation.fairness import Grouping
from clsi.evaluation.metrics import Undefined
from clsi.report.findings import check_name, group_name
from clsi.report.section import Section
from clsi.report.wording import Wording

MOST_LEVELS = 12  # more are shown in bands
REGRESSIONS = ("overall_score_accuracy", "overall_score_difference", "conditional_score_difference")

# What each name given to --metric shows.
METRICS = {
    "agreement": ("adjacent_agreement", "exact_agreement"),
    "fairness": ("fairness_coefficient",),
    "qwk": ("qwk_within_prompts", "qwk", "mean_qwk_per_prompt", "qwk_unrounded"),
    "spearman": ("spearman",),
    "pearson": ("pearson_within_prompts", "pearson", "pearson_unrounded"),
}
ALL_FIGURES = (*(name for names in METRICS.values() for name in names), "rmse", "smd_unrounded")


def thresholds(audit: Audit, say: Wording) -> Section:
    def limit(figure: str) -> str:
        low, high = verdict.ALLOWED[figure]
        return f"±{high:.2f}" if low == -high else f"≥ {low:.2f}" if low > 0 else f"≤ {high:.2f}"

    return Section(
        say("audit.against_thresholds"),
        [*_figure_header(say), say("audit.threshold"), say("audit.result")],
        [
            [
                check_name(audit, c.figure, c.column, say),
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
        say("audit.agreement_human_scores"),
        _figure_header(say),
        [
            [
                check_name(audit, name, None, say),
                say.figure(audit.figures[name]),
                say.interval(audit.intervals.get(name)),
            ]
            for name in names
            if name in audit.figures
        ],
        [say("audit.bias", bias=audit.bias)],
    )


def by_level(audit: Audit, say: Wording) -> Section:
    scores = audit.scores
    return Section(
        say("audit.score_level"),
        [
            *(say("audit.human_score"), say("audit.essays"), say("audit.exact")),
            *(say("audit.within", bias=audit.bias), say("audit.mean_error")),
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
        say("audit.confusion_matrix"),
        [say("audit.axes"), *matrix.levels],
        [[name, *map(str, counts)] for name, counts in zip(matrix.levels, matrix.counts, strict=True)],
    )


def ends(audit: Audit, say: Wording) -> Section:
    title = say("audit.overrating_and_underrating")
    weakest, best = audit.overrating, audit.underrating
    if isinstance(weakest, Undefined) or isinstance(best, Undefined):
        return Section(title, notes=[say.figure(Undefined("one_human_level"))])
    always = audit.scores.scale.name(levels.commonest(audit.scores.human))
    beyond = say("audit.beyond", bias=audit.bias)
    rows = []
    for label, end in (
        (say("audit.weakest", cut=weakest.cut), weakest),
        (say("audit.best", cut=best.cut), best),
    ):
        rows.append([label, str(end.n), say.share(end.rate), say.share(end.majority_rate)])
        rows.append([beyond, "", say.share(end.rate_beyond_bias), say.share(end.majority_rate_beyond_bias)])
    header = ["", say("audit.essays"), say("audit.machine"), say("audit.always", score=always)]
    return Section(title, header, rows)


def groups(audit: Audit, column: str, say: Wording) -> Section:
    statuses = {c.group: c.status for c in audit.checks if c.column == column}
    return Section(
        say("audit.groups_by", column=column),
        [
            *(say("audit.group"), say("audit.essays"), "QWK", "DSM"),
            *(say("audit.interval"), say("audit.result")),
        ],
        [
            [
                *(
                    group_name(name, say),
                    str(group.n),
                    say.figure(group.qwk),
                    say.figure(group.dsm_unrounded, "+z.3f"),
                ),
                *(say.interval(group.dsm_interval, "+z.3f"), say.term(statuses[name])),
            ]
            for name, group in audit.groupings[column].groups.items()
        ],
        [say("audit.dsm_note")],
    )


def regressions(grouping: Grouping, column: str, say: Wording) -> Section:
    fits = {name: getattr(grouping, name) for name in REGRESSIONS}
    return Section(
        say("audit.explains", column=column),
        [say("audit.regression"), say("audit.adjusted_r2"), "p"],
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
        say("audit.beside_second_rater"),
        ["", *audit.raters],
        [
            [say("audit.essays_scored_twice"), *(str(r.n) for r in second)],
            [
                say("audit.exact_agreement_humans"),
                *(say.share(r.exact_agreement) for r in second),
            ],
            [say("audit.qwk_humans"), *(say.figure(r.qwk) for r in second)],
            [
                say("audit.machine_qwk_there"),
                *(say.figure(r.machine_qwk) for r in second),
            ],
            [say.term("degradation"), *(say.figure(r.degradation) for r in second)],
        ],
        [f"PRMSE {say.figure(audit.figures['prmse_unrounded'])}" + (f" ({interval})" if interval else "")],
    )


def length(audit: Audit, say: Wording) -> Section:
    title, bias = say("audit.length_bias"), audit.length_bias
    if isinstance(bias, Undefined):
        return Section(title, notes=[say.figure(bias)])
    interval = bias.difference_interval
    if interval is None or len(audit.scores.human) < verdict.FEWEST_ESSAYS:
        finding = say("audit.too_few")
    elif interval.low > 0:
        finding = say("audit.leans_more")
    elif interval.high < 0:
        finding = say("audit.leans_less")
    else:
        finding = say("audit.leans_alike")
    return Section(
        title,
        [say("audit.spearman_length"), *_figure_header(say)[1:]],
        [
            [say("audit.humans"), say.figure(bias.human), ""],
            [say("audit.machine"), say.figure(bias.machine), ""],
            [say("audit.difference"), say.figure(bias.difference), say.interval(interval)],
        ],
        [finding],
    )


def omissions(audit: Audit, say: Wording, places: int) -> list[Section]:
    """What was left out, counted by reason, with the first `places` rows of each reason."""

    def section(title: str, omitted: list[Omission]) -> Section:
        by_reason = defaultdict(list)
        for o in omitted:
            reason = say.term(o.code)
            reason = say("common.labelled", label=reason, text=o.detail) if o.detail else reason
            by_reason[reason, o.column].append(o.place)
        rows = [
            [*cause, str(len(where)), say.text(where[:places] + ["…"] * (len(where) > places))]
            for cause, where in by_reason.items()
        ]
        header = [say("audit.reason"), say("audit.column"), say("audit.rows"), say("audit.where")]
        return Section(say("common.labelled", label=title, text=len(omitted)), header, rows)

    lists = {
        say("audit.rows_left_out"): audit.scores.left_out,
        say("audit.second_scores_left"): audit.scores.second_scores_left_out,
    }
    return [section(title, omitted) for title, omitted in lists.items() if omitted]


def _figure_header(say: Wording) -> list[str]:
    return [say("audit.figure"), say("audit.value"), say("audit.interval")]
