"""An audit as titled tables and sentences. The terminal and the report both show these."""

from collections import defaultdict
from collections.abc import Collection

from clsi.evaluation import levels, verdict
from clsi.evaluation.audit import Audit, Omission
from clsi.evaluation.metrics import Undefined
from clsi.report.findings import POOLED, check_name
from clsi.report.section import Section
from clsi.report.wording import Wording

MOST_LEVELS = 12  # more are shown in bands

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

    checks = [check for check in audit.checks if check.group is None and check.rule != "regression"]
    return Section(
        say("audit.against_thresholds"),
        [*_figure_header(say), say("audit.threshold"), say("audit.result")],
        [
            [
                *(check_name(audit, c.figure, c.column, say), say.figure(c.value), say.interval(c.interval)),
                *(limit(c.figure), say.term(c.status)),
            ]
            for c in checks
        ],
        [say("audit.thresholds_note")],
        [_meaning(audit, check.figure, say) for check in checks],
        [row for row, check in enumerate(checks) if check.status == verdict.FAILS],
    )


def figures(
    audit: Audit, say: Wording, names: tuple[str, ...] = ALL_FIGURES, explained: Collection[str] = ()
) -> Section:
    """Beside those of a scorer that reads nothing. Those already `explained` get no line of their own."""
    shown, middle = [name for name in names if name in audit.figures], audit.middle_score
    always = audit.scores.scale.name(middle["score"])
    notes = [say("meanings.always", score=always)]
    if (
        "fairness_coefficient" in shown
        and middle["fairness_coefficient"] >= audit.figures["fairness_coefficient"]
    ):
        notes.insert(0, say("meanings.no_praise", score=always))
    return Section(
        say("audit.agreement_human_scores"),
        [*_figure_header(say), say("audit.always", score=always)],
        [
            [
                *(check_name(audit, name, None, say), say.figure(audit.figures[name])),
                say.interval(audit.intervals.get(name)),
                f"{middle[name]:z.3f}" if middle.get(name, -1) >= 0 else "",
            ]
            for name in shown
        ],
        notes,
        ["" if name in explained else _meaning(audit, name, say) for name in shown],
    )


def _meaning(audit: Audit, figure: str, say: Wording) -> str:
    pooled = audit.scores.prompts is not None and figure in POOLED
    return say(f"meanings.{figure}_pooled" if pooled else f"meanings.{figure}", bias=audit.bias)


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
        [say("meanings.levels")],
    )


def confusion(audit: Audit, say: Wording) -> Section:
    matrix = levels.confusion(audit.scores.human, audit.scores.machine, audit.scores.scale, MOST_LEVELS)
    return Section(
        say("audit.confusion_matrix"),
        [say("audit.axes"), *matrix.levels],
        [[name, *map(str, counts)] for name, counts in zip(matrix.levels, matrix.counts, strict=True)],
        [say("meanings.confusion")],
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
    return Section(title, header, rows, [say("meanings.ends", score=always)])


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
        [say("meanings.length"), finding],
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
