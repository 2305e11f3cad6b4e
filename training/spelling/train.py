"""Write usage.json and confidence.npz, and print how such trees do on held-out training sentences.

python training/spelling/train.py

Each fold's evidence comes from costs and counts that were learned without it. Otherwise the trees
would trust the counts far more than new text deserves.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from boosting import fit_trees
from generate import read_pairs
from lessons import Lesson, lessons
from samples import Sample, report, written_text
from sources import DATA, save
from usage import count_usage
from widen import WideChannel

from clsi.feedback.spelling.alike import Alike
from clsi.feedback.spelling.evidence import examine
from clsi.feedback.spelling.guards import survey
from clsi.feedback.spelling.trees import Trees
from clsi.feedback.spelling.usage import Usage
from clsi.storage.atomic import atomic_write
from clsi.wfst.confusions import TABLES
from clsi.wfst.files import open_lm
from clsi.wfst.transducer import Wfst

HELD_OUT = 2  # the first folds, on which trees are tried, and on which the encoder's trees are grown
Tables = tuple[Alike, Usage]


def tables_by_fold(data: Path, material: list[Lesson]) -> Iterator[Tables]:
    """The costs and counts that are learned without each fold's sentences."""
    pairs = read_pairs(data / "spelling" / "sighan-train.csv")
    channel = WideChannel(pairs)
    for lesson in material:
        if not lesson.native:
            answers = {meant for _, meant in lesson.pairs}
            rest = [pair for pair in pairs if pair[1] not in answers]
            yield channel.table(rest), Usage(count_usage(rest))


def prepare(material: list[Lesson], tables: list[Tables], lms: dict[str, Wfst]) -> list[Sample]:
    texts = map(written_text, material)
    return [
        Sample(name, lesson, text, *examine(wfst, *tables[lesson.fold], survey(wfst, text)))
        for lesson, text in zip(material, texts, strict=True)
        for name, wfst in lms.items()
    ]


def grow(samples: list[Sample]) -> dict[str, np.ndarray]:
    return fit_trees(samples, list(samples[0].evidence), trees=450, leaves=28)


def main(data: Path, lm: Path) -> None:
    material, lms = lessons(data), {"full": open_lm(lm), "starter": open_lm(None)}
    samples = prepare(material, list(tables_by_fold(data, material)), lms)
    counts = count_usage(read_pairs(data / "spelling" / "sighan-train.csv"))
    with atomic_write(TABLES / "usage.json") as file:
        file.write(json.dumps(counts, ensure_ascii=False, separators=(",", ":")).encode() + b"\n")
    save(grow(samples), "confidence.npz")
    trees = Trees(grow([sample for sample in samples if sample.lesson.fold >= HELD_OUT]))
    held = [sample for sample in samples if sample.lesson.fold < HELD_OUT]
    report(held, [trees.log_odds(sample.evidence) for sample in held])


if __name__ == "__main__":
    from common import lm

    main(DATA, lm())
