"""The audit report: the verdict first, then the evidence."""

from pathlib import Path

import numpy as np

from clsi.evaluation import levels, verdict
from clsi.evaluation.audit import Audit
from clsi.report import findings, sections
from clsi.report.audit_output import provenance
from clsi.report.page import write_page
from clsi.report.wording import Wording


def write_audit_report(path: Path, audit: Audit, lang: str) -> None:
    scores = audit.scores
    matrix = levels.confusion(scores.human, scores.machine, scores.scale, sections.MOST_LEVELS)
    counts = np.array(matrix.counts)
    by_level = levels.by_level(scores.human, scores.machine, scores.scale, audit.bias, sections.MOST_LEVELS)
    write_page(
        path,
        "audit.html",
        Wording(lang),
        audit=audit,
        findings=findings,
        sections=sections,
        matrix=matrix,
        human_counts=counts.sum(axis=1).tolist(),
        machine_counts=counts.sum(axis=0).tolist(),
        errors=[level.mean_error for level in by_level],
        dsm_limit=verdict.ALLOWED["dsm_unrounded"].high,
        dsm_reach=_dsm_reach(audit),
        provenance=provenance(audit),
    )


def _dsm_reach(audit: Audit) -> float:
    """How far the axis of the groups' intervals runs on each side of zero."""
    groups = (group for grouping in audit.groupings.values() for group in grouping.groups.values())
    ends = (abs(end) for g in groups if g.dsm_interval for end in (*g.dsm_interval, g.dsm_unrounded))
    return 1.1 * max([0.2, *ends])
