"""Write particles.npz: a logistic regression for 的, 地 and 得, from edited text with pupils' slips put in.

python training/spelling/particles.py
"""

from pathlib import Path

import numpy as np
from generate import read_pairs
from lessons import Lesson
from samples import Sample, written_text
from sklearn.linear_model import LogisticRegression
from sources import DATA, corpus, save

from clsi.feedback.spelling.alike import Alike, shipped_alike
from clsi.feedback.spelling.evidence import examine
from clsi.feedback.spelling.guards import survey, working_copy
from clsi.feedback.spelling.particles import PARTICLES, between_particles, particle_rows
from clsi.feedback.spelling.usage import Usage, count_usage
from clsi.wfst.confusions import Confusions
from clsi.wfst.files import open_lm

# A guess at how often a pupil writes 的, 地 and 得 for each of them.
WRITTEN = {"的": (0.997, 0.0015, 0.0015), "地": (0.3, 0.68, 0.02), "得": (0.25, 0.03, 0.72)}


def only_particles() -> Alike:
    costs = [(char, PARTICLES, 1.0) for char in PARTICLES]
    return shipped_alike().replaced_by(Confusions.of(costs))


def main(data: Path, lm: Path) -> None:
    lines = (
        corpus(data, "mixture", True) + corpus(data, "literature", True)
    ) * 3  # with other slips each time
    random, meant = np.random.default_rng(0), working_copy(working_copy(lines).strings()).strings()
    written = [
        "".join(random.choice([*PARTICLES], p=WRITTEN[char]) if char in WRITTEN else char for char in line)
        for line in meant
    ]
    lesson = Lesson(True, 0, list(zip(written, meant, strict=True)))
    usage, text = Usage(count_usage(read_pairs(data / "spelling" / "sighan-train.csv"))), written_text(lesson)
    samples = [
        Sample(wfst.source, lesson, text, *examine(wfst, only_particles(), usage, survey(wfst, text)))
        for wfst in (open_lm(lm), open_lm(None))
    ]
    rows = np.vstack([particle_rows(s.evidence)[between_particles(s.evidence)] for s in samples])
    right = np.concatenate([s.right[between_particles(s.evidence)] for s in samples])
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(rows, right)
    save({"weights": model.coef_[0]}, "particles.npz")
    print("weights", model.coef_[0].round(2))
    for least in (0.45, 0.7, 0.9):
        made = model.predict_proba(rows)[:, 1] >= least
        print(f"from {least}: {made.sum()} suggestions, {right[made].mean():.0%} right")


if __name__ == "__main__":
    from edits import held_out_lm

    main(DATA, held_out_lm())
