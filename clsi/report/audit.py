"""The audit report: the verdict first, then the evidence."""

from pathlib import Path

import numpy as np

from clsi.evaluation import levels, verdict
from clsi.evaluation.audit import Audit
from clsi.evaluation.monitoring import DRIFT_LIMIT, SEVERITY_LIMIT, Monitoring
from clsi.report import charts, findings, group_sections, rater_sections, sections
from clsi.report.audit_output import provenance
from clsi.report.page import write_page
from clsi.report.section import FAULT
from clsi.report.wording import Wording


def write_audit_report(path: Path, audit: Audit, lang: str) -> None:
    scores = audit.scores
    matrix = levels.confusion(scores.human, scores.machine, scores.scale, sections.MOST_LEVELS)
    counts = np.array(matrix.counts)
    by_level = levels.by_level(scores.human, scores.machine, scores.scale, audit.bias, sections.MOST_LEVELS)
    errors = [level.mean_error for level in by_level]
    groups = (group for grouping in audit.groupings.values() for group in grouping.groups.values())
    panel = audit.monitoring if isinstance(audit.monitoring, Monitoring) else None
    raters = panel.raters.values() if panel else ()
    write_page(
        path,
        "audit.html",
        Wording(lang),
        audit=audit,
        findings=findings,
        sections=sections,
        group_sections=group_sections,
        rater_sections=rater_sections,
        fault=FAULT,
        matrix=matrix,
        human_counts=counts.sum(axis=1).tolist(),
        machine_counts=counts.sum(axis=0).tolist(),
        errors=errors,
        error_reach=charts.reach(errors, scores.scale.step / 2),
        dsm_limit=verdict.ALLOWED["dsm_unrounded"].high,
        dsm_reach=charts.reach((end for group in groups for end in group.dsm_interval or ()), 0.2),
        panel=panel,
        drift_limit=DRIFT_LIMIT,
        severity_limit=SEVERITY_LIMIT,
        severity_reach=charts.reach((end for rater in raters for end in rater.severity_interval or ()), 0.5),
        provenance=provenance(audit),
    )
