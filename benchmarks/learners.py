"""Errors found in learners' writing, through the whole checker: the figures in docs/measurements.md.

python benchmarks/learners.py [--encoder] [--lm full|starter]   TOCFL fold 1 and MuCGEC's development set
python benchmarks/learners.py --read SEED [--encoder]           ten checked essays, to read

For false alarms on edited text: python benchmarks/edits.py edited --writers learner
"""

import argparse
import random
import time
from dataclasses import asdict
from itertools import pairwise

import numpy as np
from common import lm, rows
from edits import ENCODER, gold, measure
from segment import segment

from clsi.feedback.checker import Checker
from clsi.feedback.spelling.guards import working_copy
from clsi.wfst.files import open_lm

TYPES = ("missing", "redundant", "word", "order")
RUN = 12  # characters that two texts share, for one to count as seen
BANDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1)


def edits_of(checker, table):
    return [list(map(asdict, own.edits)) for own in checker.check(row["text"] for row in table)]


def is_unseen(table):
    """Whether each essay is clear of sighan-train, whose sentences the spelling weights learned from."""
    sentences = working_copy([row["corrected"] for row in rows("spelling/sighan-train")]).strings()
    seen = {run for sentence in sentences for run in runs(sentence)}
    return [seen.isdisjoint(runs(text)) for text in working_copy([row["text"] for row in table]).strings()]


def runs(text):
    return (text[start : start + RUN] for start in range(len(text) - RUN + 1))


def print_row(*cells):
    print("", *(f"{cell:.3f}" if isinstance(cell, float) else cell for cell in cells), "", sep=" | ")


def print_scores(name, table, results):
    figures = [value for part in measure.score(table, results).values() for value in part.values()]
    print_row(name, sum(map(len, results)), *figures)


def outcomes(table, results):
    """Each suggestion, whether it finds a tagged error, and whether it fixes one."""
    return [
        (edit, *(any(test(row["text"], edit, g) for g in tagged) for test in (measure.finds, measure.fixes)))
        for row, edits in zip(table, results, strict=True)
        for tagged in [[error for reference in row["references"] for error in reference]]
        for edit in edits
    ]


def by_type(table, results):
    print("\n| Type | Suggestions | At an error | With a fix | Of those, the annotator's | Recall |")
    made = outcomes(table, results)
    for kind in TYPES:
        own = np.array([(e["suggested"] is not None, *hits) for e, *hits in made if e["type"] == kind])
        typed = [
            row | {"references": [[g for g in row["references"][0] if g["type"] == kind]]} for row in table
        ]
        recall = measure.score(typed, results)["found"]["recall"]
        print_row(kind, len(own), own[:, 1].mean(), own[:, 0].mean(), own[own[:, 0], 2].mean(), recall)


def calibration(table, results):
    print("\n| Confidence | Suggestions | Mean confidence | At an error |")
    made = np.array(
        [(e["confidence"], found) for e, found, _ in outcomes(table, results) if e["type"] in TYPES]
    )
    for low, high in pairwise(BANDS):
        band = made[(made[:, 0] >= low) & (made[:, 0] < high)]
        print_row(f"{low}-{high}", len(band), *band.mean(axis=0))


def speed(checker, table):
    segment("")
    start = time.process_time()
    edits_of(checker, table)
    middle = time.process_time()
    for row in table:
        segment(row["text"])
    print(f"\nChecking takes {(middle - start) / (time.process_time() - middle):.1f} times as long as jieba.")


def read(checker, table, seed):
    table = random.Random(seed).sample(table, 10)
    for row, edits in zip(table, edits_of(checker, table), strict=True):
        text = row["text"]
        for edit in reversed(edits):
            start, end = edit["start"], edit["end"]
            text = f"{text[:start]}[{text[start:end]}→{edit['suggested']}]{text[end:]}"
        print(text, *(f"  {e['confidence']:.2f} {e['message'].to('zh')}" for e in edits), "", sep="\n")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--encoder", action="store_const", const=ENCODER)
    parser.add_argument("--lm", choices=("full", "starter"), default="starter")
    parser.add_argument("--read", type=int, metavar="SEED")
    options = parser.parse_args()
    wfst, settings = open_lm(lm(options.lm)), {"jobs": 1, "writers": "learner", "encoder": options.encoder}
    checker = Checker(wfst, **settings)
    a2, b1 = ([row for row in gold(name) if row["fold"] == 1] for name in ("tocfl-a2", "tocfl-b1"))
    if options.read is not None:
        return read(checker, a2 + b1, options.read)
    checked, sentences = checker.check(row["text"] for row in a2 + b1), gold("mucgec-dev")
    results = [list(map(asdict, own.edits)) for own in checked]
    print("| Texts | Suggestions | Found: P | R | F0.5 | Fixed: P | R | F0.5 |")
    print_scores("TOCFL", a2 + b1, results)
    unseen = is_unseen(a2 + b1)
    for name, wanted in (("not in sighan-train", True), ("in sighan-train", False)):
        own = [number for number, clear in enumerate(unseen) if clear == wanted]
        print_scores(f"{len(own)} {name}", [(a2 + b1)[n] for n in own], [results[n] for n in own])
    print_scores("A2", a2, results[: len(a2)])
    print_scores("B1", b1, results[len(a2) :])
    best = {row["id"] for row in rows("essays/tocfl-b1") if float(row["score"]) == 5}
    own = [number for number, row in enumerate(b1, len(a2)) if row["id"] in best]
    print_scores(f"{len(own)} of B1 with full marks", [(a2 + b1)[n] for n in own], [results[n] for n in own])
    print_scores("MuCGEC", sentences, edits_of(checker, sentences))
    by_type(a2 + b1, results)
    calibration(a2 + b1, [[*map(asdict, (*own.edits, *own.doubtful))] for own in checked])
    if not options.encoder:
        speed(checker, a2 + b1)


if __name__ == "__main__":
    main()
