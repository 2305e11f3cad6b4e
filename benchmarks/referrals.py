"""The share of two raters' disagreements that a budget for second marking catches, out of fold.

The machine's scores are the cross-validation that `fit` keeps, and `evaluate` fits the rule in five folds.
Models are kept in build/benchmarks: delete them to fit again.
"""

import json
import subprocess
import sys

import numpy as np
from common import CLSI, SHARED, WORK

from clsi.evaluation.second_marking import cross_fitted_risks, referred
from clsi.model.mismarking import FirstMarks, disagreements
from clsi.model.model import Model

SETS = {"cesa": "rater1", "asap-sas-train": "score"}
SHARE = 0.2


def fitted(name, first):
    path = WORK / f"{name}-raters.model"
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        table, raters = (
            SHARED / "data" / "answers" / f"{name}.csv",
            ["--rater-column", first, "--rater-column", "rater2"],
        )
        fit = [*CLSI, "fit", table, "--method", "short-answer", *raters, "-o", path]
        subprocess.run(fit, check=True, stdout=sys.stderr)
    return path


def by_prompt(model):
    """What is caught if each prompt has a budget of its own."""
    validation, (scale,) = model.validation, model.scales.values()
    marks = FirstMarks(validation.human[:, 0], validation.raw[:, 0], np.array(validation.prompts))
    disagreed = disagreements(marks.human, list(validation.raters.values()), scale)
    risks, each = cross_fitted_risks(marks, scale, disagreed, 0), np.zeros(len(disagreed), bool)
    for prompt in set(validation.prompts):
        each[marks.prompts == prompt] = referred(risks[marks.prompts == prompt], SHARE, 0)
    return each[disagreed == 1].mean()


def main():
    print("| Set | Disagreements | Caught (95% interval) | A fifth of each prompt | By gap alone |")
    print("|---|---|---|---|---|")
    for name, first in SETS.items():
        path = fitted(name, first)
        audit = json.loads(subprocess.check_output([*CLSI, "evaluate", "-m", path, "--format", "json"]))
        found, each = audit["second_marking"], by_prompt(Model.load(path))
        (budget,) = [budget for budget in found["budgets"] if budget["share"] == SHARE]
        low, high = budget["caught_interval"].values()
        print(
            f"| {name} | {found['disagreements']:,} of {found['n']:,} | {budget['caught']:.1%} ({low:.0%} to "
            f"{high:.0%}) | {each:.1%} | {budget['caught_by_gap']:.1%} |"
        )


if __name__ == "__main__":
    main()
