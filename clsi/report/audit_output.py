"""An audit as JSON, as rows for a spreadsheet, and as text."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from clsi import __version__
from clsi.evaluation import levels
from clsi.evaluation.audit import Audit
from clsi.evaluation.fairness import REGRESSIONS
from clsi.evaluation.metrics import Undefined
from clsi.evaluation.monitoring import Monitoring
from clsi.files.outputs.records import with_headings, write_json, write_records, write_text
from clsi.report import findings, group_sections, rater_sections, sections
from clsi.report.plain import plain
from clsi.report.section import Section, render
from clsi.report.wording import Wording

MOST_LEVELS = 101  # a scale of 0 to 100 is listed in full


def write_audit(audit: Audit, metrics: Sequence[str], format: str, path: Path | None) -> None:
    if format == "json":
        write_json(as_json(audit), path)
    elif format == "table":
        write_text(as_text(audit, metrics), path)
    else:
        write_records(map(with_headings, as_records(audit)), format, path)


def provenance(audit: Audit) -> dict[str, Any]:
    scores = audit.scores
    columns = {"group_columns": list(scores.groups), "rater_columns": list(scores.raters)}
    return {
        **scores.source,
        **{name: ", ".join(named) for name, named in columns.items() if named},
        "scale": scores.scale.describe(),
        "bias": audit.bias,
        "min_group": audit.min_group,
        "seed": audit.seed,
        "version": __version__,
    }


def as_json(audit: Audit) -> dict[str, Any]:
    """The first group column and the first second rater are repeated at the top, under RSMTool's names."""
    scores = audit.scores
    document: dict[str, Any] = {"n": len(scores.human), "verdict": audit.verdict, **audit.figures}
    if audit.groupings:
        first = next(iter(audit.groupings.values()))
        dsm = {name: group.dsm_unrounded for name, group in first.groups.items()}
        document["dsm_unrounded"] = next((v for v in dsm.values() if isinstance(v, Undefined)), dsm)
        document |= {name: getattr(first, name) for name in REGRESSIONS}
    if audit.raters:
        rater = next(iter(audit.raters.values()))
        document |= {"human_human_qwk": rater.qwk, "degradation": rater.degradation}
    document |= {
        "bias": audit.bias,
        "intervals": audit.intervals,
        "checks": audit.checks,
        "levels": levels.by_level(scores.human, scores.machine, scores.scale, audit.bias, MOST_LEVELS),
        "confusion_matrix": levels.confusion(scores.human, scores.machine, scores.scale, MOST_LEVELS),
        "overrating": audit.overrating,
        "underrating": audit.underrating,
        "length_bias": audit.length_bias,
        "group_columns": audit.groupings,
        "rater_columns": audit.raters,
        "middle_score": audit.middle_score,
        "second_marking": audit.second_marking,
        "rater_monitoring": audit.monitoring,
        "left_out": scores.left_out,
        "second_scores_left_out": scores.second_scores_left_out,
        "cross_validated": scores.cross_validated,
        "seen_in_training": scores.seen_in_training,
        "settings": provenance(audit),
    }
    return plain(document)


def as_records(audit: Audit) -> Iterator[dict[str, Any]]:
    """A row for each value in the JSON, named by its path."""

    def leaves(path: str, value: Any) -> Iterator[dict[str, Any]]:
        if isinstance(value, dict | list):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from leaves(f"{path}.{key}" if path else str(key), item)
        else:
            yield {"figure": path, "value": value}

    return leaves("", as_json(audit))


def as_text(audit: Audit, metrics: Sequence[str] = ()) -> str:
    """`metrics` narrows what is shown. With none, all is."""
    say = Wording()
    scale = say("audit.scale", scale=audit.scores.scale.describe(), seed=audit.seed)
    data = [*findings.origin(audit, say), scale]
    if checksum := audit.scores.source.get("model_checksum"):
        data.append(say("scores.model", checksum=checksum))
    parts = [
        Section(say("audit.verdict", status=say.term(audit.verdict)), notes=findings.conclusion(audit, say))
    ]
    if audit.monitoring is not None:
        parts.append(rater_sections.headline(audit.monitoring, say))
    parts.append(Section(say.term("data"), notes=data))
    if metrics:
        names = tuple(name for metric in dict.fromkeys(metrics) for name in sections.METRICS[metric])
        parts.append(sections.figures(audit, say, names))
    else:
        parts += [
            sections.thresholds(audit, say),
            sections.figures(audit, say, explained={check.figure for check in audit.checks}),
            sections.confusion(audit, say),
        ]
    if not metrics or {"agreement", "fairness"} & set(metrics):
        parts.append(sections.by_level(audit, say))
    if not metrics or "fairness" in metrics:
        parts += [sections.ends(audit, say), sections.length(audit, say)]
    for column, grouping in audit.groupings.items():
        parts += [group_sections.groups(audit, column, say), *group_sections.gaps(audit, column, say)]
        parts.append(group_sections.regressions(grouping, column, say))
    if audit.raters:
        parts += [rater_sections.second_raters(audit, say), rater_sections.budgets(audit.second_marking, say)]
    if isinstance(panel := audit.monitoring, Monitoring):
        parts += [rater_sections.standings(panel, say)] * ("" not in panel.raters)
        parts += rater_sections.control_charts(panel, say)
    return render([*parts, *sections.omissions(audit, say, places=3)])
