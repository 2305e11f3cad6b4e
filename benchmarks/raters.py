"""How often a simulated rater who drifts is named, and how often an innocent one is.

Twenty raters each mark 400 essays over 20 days. The essays are drawn with replacement from a model's
cross-validation, with their real marks, prompts and out-of-fold scores. The first rater is the odd one.
"""

import argparse
from pathlib import Path

import numpy as np
from audit import fitted

from clsi.evaluation.monitoring import Marking, monitor
from clsi.evaluation.within import shared_prompts
from clsi.files.tables.times import Times
from clsi.model.model import Model

RATERS, ESSAYS, DAYS = 20, 400, 20
WHO = np.repeat(np.arange(RATERS), ESSAYS)
DAY = np.tile(np.arange(ESSAYS) * DAYS // ESSAYS, RATERS)
ODD, LATE = WHO == 0, DAY >= DAYS / 2

# For each: the shift of the marks and the strength of the essays, in standard deviations.
CASES = {
    "One shifts by 0.5 for the last half": lambda random: (0.5 * ODD * LATE, 0),
    "The same, where raters' severities vary by 0.1": lambda random: (
        0.5 * ODD * LATE + random.normal(0, 0.1, RATERS)[WHO],
        0,
    ),
    "One shifts by 1 for two days": lambda random: (1.0 * ODD * np.isin(DAY, (8, 9)), 0),
    "One is off by 0.5 throughout": lambda random: (0.5 * ODD, 0),
    "Nobody shifts": lambda random: (0, 0),
    "Nobody shifts; one gets essays 0.5 stronger": lambda random: (0, 0.5 * ODD),
    "Nobody shifts; one gets such essays for the last half": lambda random: (0, 0.5 * ODD * LATE),
    "The same, where severities vary by 0.1": lambda random: (
        random.normal(0, 0.1, RATERS)[WHO],
        0.5 * ODD * LATE,
    ),
    "Nobody shifts; one gets weaker essays and then stronger": lambda random: (0, 0.5 * ODD * (LATE - 0.5)),
    "Nobody shifts; all get such essays for the last half": lambda random: (0, 0.5 * LATE),
}


def drawn(random, human, strengths):
    """Rows whose marks are that much higher on average, by exponential tilting."""
    rows, z = np.empty(len(WHO), int), (human - human.mean()) / human.std()
    tilts = np.linspace(-1, 1, 101)
    weights = np.exp(np.outer(tilts, z))
    weights /= weights.sum(axis=1, keepdims=True)
    for strength in np.unique(strengths):
        own = strengths == strength
        rows[own] = random.choice(len(z), own.sum(), p=weights[np.abs(weights @ z - strength).argmin()])
    return rows


def shifted(random, marks, shifts, scale):
    """Marks move by whole steps and stay on the scale, so that their mean moves by `shifts`."""
    free = np.where(shifts > 0, np.mean(marks < scale.high), np.mean(marks > scale.low))
    steps = np.floor(np.abs(shifts) / free / scale.step + random.random(len(marks)))
    return (marks + np.sign(shifts) * steps * scale.step).clip(scale.low, scale.high)


def run(model, prompts, case, seed):
    """Each rater's figures. The shift is lenient in half of the runs, and severe in the rest."""
    random, validation, scale = (
        np.random.default_rng(seed),
        model.validation,
        next(iter(model.scales.values())),
    )
    human, raw = validation.human[:, 0], validation.raw[:, 0]
    shifts, strengths = (np.broadcast_to(values, WHO.shape) for values in case(random))
    rows = drawn(random, human, strengths)
    marks = shifted(random, human[rows], (-1) ** seed * shifts * human.std(), scale)
    marking = Marking(list(map(str, WHO)), Times(DAY.astype(float), dated=False))
    found = monitor(marking, marks, raw[rows], None if prompts is None else prompts[rows], 30)
    return list(found.raters.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, help="by default, one fitted on tocfl-b1")
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    model = Model.load(options.model or fitted())
    prompts = shared_prompts(model.validation.prompts)
    print("| Case | The first rater is named | For drift | Told with both causes | Any other is named |")
    print("|---" * 5 + "|")
    for name, case in CASES.items():
        runs = [run(model, prompts, case, options.first_seed + seed) for seed in range(options.runs)]
        shares = np.mean(
            [
                (
                    bool(odd.findings),
                    bool(odd.drift),
                    bool(odd.unexplained),
                    any(one.findings for one in others),
                )
                for odd, *others in runs
            ],
            axis=0,
        )
        print(f"| {name} | " + " | ".join(f"{share:.0%}" for share in shares) + " |", flush=True)


if __name__ == "__main__":
    main()
