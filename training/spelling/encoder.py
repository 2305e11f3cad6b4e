"""Write encoder.npz: a probe on the frozen encoder's states, and trees that weigh its reading.

python training/spelling/encoder.py

It needs the extra [neural]. Reading is slow, so it learns from the first folds alone, with the odds
of first trees that were grown on the others.
"""

from pathlib import Path

import numpy as np
from boosting import fit_trees
from lessons import Lesson, lessons
from samples import Sample, report, written_text
from sklearn.linear_model import LogisticRegression
from sources import DATA, save
from train import HELD_OUT, Tables, grow, prepare, tables_by_fold

from clsi.encoders.characters import CharacterEncoder, Reading
from clsi.feedback.spelling.evidence import examine
from clsi.feedback.spelling.guards import survey
from clsi.feedback.spelling.reading import from_reading, suggested, suspicions
from clsi.feedback.spelling.trees import Trees
from clsi.text.characters import code_points
from clsi.wfst.files import open_lm
from clsi.wfst.transducer import Wfst

PARTS = 3  # each text is judged by a probe that did not learn from it
THINNING = 7  # one right character in this many teaches the probe
FAULTY_WEIGHT = 0.55  # of a slip, since the learners' clean sentences are not read
# What the second trees see of the first ones' evidence.
KEPT = ("cost", "sound", "look", "width", "merit", "gain", "cloze gain", "slip share", "slip share beside 1")
KEPT += ("written particle", "written this length", "meant this length")
KEPT += ("familiar pairs", "written uses", "name lead")


def to_read(material: list[Lesson]) -> list[Lesson]:
    """The faulty sentences of the first folds and a few native essays, in `PARTS`."""
    chosen = [
        (
            lesson,
            lesson.pairs[::5] if lesson.native else [pair for pair in lesson.pairs if pair[0] != pair[1]],
        )
        for lesson in material
        if lesson.fold < (1 if lesson.native else HELD_OUT)
    ]
    return [
        lesson._replace(pairs=pairs[len(pairs) * part // PARTS : len(pairs) * (part + 1) // PARTS])
        for lesson, pairs in chosen
        for part in range(PARTS)
    ]


def fit_probe(read: list[tuple[Lesson, Reading]]) -> np.ndarray:
    rows, wrong = [], []
    for lesson, reading in read:
        slipped = np.not_equal(*(code_points("".join(side)) for side in zip(*lesson.pairs, strict=True)))
        kept = slipped | (np.arange(len(slipped)) % THINNING == 0)
        rows.append(reading.states[kept].reshape(kept.sum(), -1))
        wrong.append(slipped[kept])
    states = np.concatenate(rows, dtype=np.float32)
    mean = states.mean(axis=0)
    model = LogisticRegression(C=0.004, tol=1e-3).fit(states - mean, np.concatenate(wrong))
    bias = model.intercept_[0] - model.coef_[0] @ mean - np.log(THINNING)
    return np.append(model.coef_[0], bias).astype(np.float32)


def read_samples(
    material: list[Lesson], tables: list[Tables], lms: dict[str, Wfst], first: Trees
) -> tuple[np.ndarray, list[list[Sample]]]:
    """The probe, and the samples of each part."""
    encoder = CharacterEncoder()
    read = [(lesson, encoder.read(written_text(lesson))) for lesson in to_read(material)]
    probes, parts = [], [[] for _ in range(PARTS)]
    for part in range(PARTS):
        probes.append(fit_probe([pair for n, pair in enumerate(read) if n % PARTS != part]))
        for lesson, reading in read[part::PARTS]:
            text, suspicion, (alike, usage) = (
                written_text(lesson),
                suspicions(reading, probes[-1]),
                tables[lesson.fold],
            )
            for name, wfst in lms.items():
                surveyed = survey(wfst, text)
                others = suggested(reading, suspicion, alike, surveyed)
                candidates, evidence = examine(wfst, alike, usage, surveyed, others)
                evidence["first odds"] = first.log_odds(evidence)
                evidence |= from_reading(reading, suspicion, text, candidates)
                parts[part].append(Sample(name, lesson, text, candidates, evidence, FAULTY_WEIGHT))
    return np.mean(probes, axis=0), parts


def grow_second(samples: list[Sample]) -> dict[str, np.ndarray]:
    names = list(samples[0].evidence)
    return fit_trees(samples, [*KEPT, *names[names.index("first odds") :]], trees=200, leaves=10)


def finish(probe: np.ndarray, parts: list[list[Sample]]) -> None:
    samples, log_odds = [sample for part in parts for sample in part], []
    for part in parts:
        trees = Trees(grow_second([sample for other in parts if other is not part for sample in other]))
        log_odds += [trees.log_odds(sample.evidence) for sample in part]
    for odds in ([sample.evidence["first odds"] for sample in samples], log_odds):
        report(samples, odds)
    save(grow_second(samples) | {"probe": probe}, "encoder.npz")


def main(data: Path, lm: Path) -> None:
    material, lms = lessons(data), {"full": open_lm(lm), "starter": open_lm(None)}
    tables = list(tables_by_fold(data, material))
    first = Trees(grow(prepare([lesson for lesson in material if lesson.fold >= HELD_OUT], tables, lms)))
    finish(*read_samples(material, tables, lms, first))


if __name__ == "__main__":
    from common import lm

    main(DATA, lm())
