"""Wrong characters: sentence-level correction on SIGHAN15.

python benchmarks/spelling.py [--encoder]   the figures in docs/measurements.md
"""

import argparse
from itertools import pairwise, product

import numpy as np
from common import lm, rows

from clsi.encoders.characters import NAME
from clsi.feedback import MIN_CONFIDENCE, WRITERS
from clsi.feedback.checker import Checker
from clsi.wfst.files import open_lm

CONFIDENCES = (0.3, MIN_CONFIDENCE, 0.7, 0.9)
BANDS = (0.1, 0.3, 0.5, 0.7, 0.9, 1)


def figures(texts, golds, outputs):
    """A hit is a faulty sentence whose output equals the gold text."""
    texts, golds, outputs = map(np.array, (texts, golds, outputs))
    faulty, changed = texts != golds, outputs != texts
    hits, alarms = (faulty & (outputs == golds)).sum(), (~faulty & changed).sum()
    recall, lenient, strict = hits / faulty.sum(), hits / (hits + alarms), hits / changed.sum()
    f1 = [2 * precision * recall / (precision + recall) for precision in (lenient, strict)]
    cells = [f"{value:.3f}" for value in (recall, lenient, f1[0], strict, f1[1])]
    return " | ".join([*cells, f"{alarms / (~faulty).sum():.1%}"])


def corrected(text, corrections, least):
    """A higher confidence keeps a subset of the corrections, so one check serves for all."""
    mends = {c.offset: c.suggested for c in corrections if c.confidence >= least}
    return "".join(mends.get(offset, char) for offset, char in enumerate(text))


def sentences(name, writers, encoder):
    table = rows("spelling/sighan15-test")
    texts, golds = ([row[column] for row in table] for column in ("text", "corrected"))
    checker = Checker(open_lm(lm(name)), min_confidence=BANDS[0], jobs=1, writers=writers, encoder=encoder)
    found = [feedback.corrections for feedback in checker.check(texts)]
    print(f"\n{name} LM, --writers {writers}")
    print("| Confidence | Recall | Lenient P | Lenient F1 | Strict P | Strict F1 | False alarms |")
    for least in CONFIDENCES:
        outputs = [corrected(*pair, least) for pair in zip(texts, found, strict=True)]
        print(f"| {least} | {figures(texts, golds, outputs)} |")
    pairs = zip(found, golds, strict=True)
    made = np.array([(c.confidence, gold[c.offset] == c.suggested) for own, gold in pairs for c in own])
    for low, high in pairwise(BANDS):
        band = made[(made[:, 0] >= low) & (made[:, 0] < high), 1]
        print(f"{low}-{high}: {band.mean():.0%} of {len(band)} right", end="; " if high < 1 else "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", action="store_const", const=NAME)
    parser.add_argument("--lm", nargs="+", choices=("full", "starter"), default=["starter", "full"])
    options = parser.parse_args()
    for name, writers in product(options.lm, WRITERS):
        sentences(name, writers, options.encoder)


if __name__ == "__main__":
    main()
