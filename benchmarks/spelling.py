"""Sentence-level correction on SIGHAN15, and suggestions on native essays.

python benchmarks/spelling.py              the figures in docs/check.md
python benchmarks/spelling.py --read SEED  fifty suggestions on each set of native essays, to read
"""

import argparse
import random
import time
from itertools import pairwise

import numpy as np
from common import lm, rows

from clsi.feedback import MIN_CONFIDENCE
from clsi.feedback.checker import Checker
from clsi.feedback.spelling.guards import working_copy
from clsi.text.normalise import split
from clsi.wfst.confusions import read_confusions
from clsi.wfst.decoder import Decoder
from clsi.wfst.files import open_lm

LMS = ("full", "starter")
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


def correction(wfsts, texts, golds):
    print("| LM | Confidence | Recall | Lenient P | Lenient F1 | Strict P | Strict F1 | False alarms |")
    for name, wfst in wfsts.items():
        for least in CONFIDENCES:
            outputs = [feedback.corrected for feedback in Checker(wfst, min_confidence=least).check(texts)]
            print(f"| {name} | {least} | {figures(texts, golds, outputs)} |")
        written = working_copy(texts)
        outputs = split(Decoder(wfst, read_confusions()).decode(written).corrected, written.text_bounds)
        alone = figures(written.strings(), working_copy(golds).strings(), outputs)
        print(f"| {name} | Modified decoder alone | {alone} |")


def calibration(wfsts, texts, golds):
    print("\n| LM | Confidence | Suggestions | Mean confidence | Right |")
    for name, wfst in wfsts.items():
        checked = zip(Checker(wfst, min_confidence=BANDS[0]).check(texts), golds, strict=True)
        made = np.array(
            [(c.confidence, gold[c.offset] == c.suggested) for f, gold in checked for c in f.corrections]
        )
        for low, high in pairwise(BANDS):
            band = made[(made[:, 0] >= low) & (made[:, 0] < high)]
            print(
                f"| {name} | {low}-{high} | {len(band)} | {band[:, 0].mean():.2f} | {band[:, 1].mean():.2f} |"
            )


def native(wfsts, essays):
    print("\n| LM | Suggestions per 1,000 | Passages per 1,000 | Time, as a multiple of Modified decoding |")
    thousands = sum(len("".join(essay.split())) for essay in essays) / 1000
    for name, wfst in wfsts.items():
        start = time.process_time()
        checked = Checker(wfst, jobs=1).check(essays)
        middle = time.process_time()
        Decoder(wfst, read_confusions()).decode(working_copy(essays))
        ratio = (middle - start) / (time.process_time() - middle)
        corrections, spans = (
            np.sum([(len(f.corrections), len(f.awkward)) for f in checked], axis=0) / thousands
        )
        print(f"| {name} | {corrections:.2f} | {spans:.2f} | {ratio:.1f} ({middle - start:.1f} s) |")


def swapped_words(wfsts, essays):
    """Swap two neighbouring words in each essay: is that place marked more often than it was before?"""
    print("\n| LM | Rule | Marked once swapped | Marked before |")
    text, chance = working_copy(essays), random.Random(0)
    steps = Decoder(wfsts["full"]).decode(text).steps
    originals, spoilt, places = text.strings(), [], []
    for essay, first in zip(originals, text.text_bounds, strict=False):
        cuts = steps["start"][(steps["start"] >= first) & (steps["start"] < first + len(essay))] - first
        runs = [(a, b, c) for a, b, c in zip(cuts, cuts[1:], cuts[2:], strict=False) if essay[a:c].isalpha()]
        a, b, c = chance.choice(runs)
        spoilt.append(essay[:a] + essay[b:c] + essay[a:b] + essay[c:])
        places.append((a, c))
    for name, wfst in wfsts.items():
        for rule in (1, 2, 3):
            shares = []
            for texts in (spoilt, originals):
                checked = zip(Checker(wfst, rule=rule).check(texts), places, strict=True)
                shares.append(
                    np.mean([any(s.start < c and a < s.end for s in f.awkward) for f, (a, c) in checked])
                )
            print(f"| {name} | {rule} | {shares[0]:.0%} | {shares[1]:.0%} |")


def read(wfst, essays, seed):
    checked = zip(essays, Checker(wfst).check(essays), strict=True)
    made = [(essay, c) for essay, feedback in checked for c in feedback.corrections]
    for essay, c in random.Random(seed).sample(made, 50):
        before, after = essay[max(c.offset - 10, 0) : c.offset], essay[c.offset + 1 : c.offset + 9]
        print(f"{c.confidence:.2f}", *f"{before}[{c.found}→{c.suggested}]{after}".split())
    print(len(made), "suggestions in all")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--read", type=int, metavar="SEED")
    seed = parser.parse_args().read
    wfsts = {name: open_lm(lm(name)) for name in LMS}
    essays = [row["text"] for row in rows("essays/highschool")]
    if seed is not None:
        read(wfsts["full"], essays, seed)
        return read(wfsts["full"], [row["text"] for row in rows("essays/acea")[1::2]], seed)  # not trained on
    sentences = rows("spelling/sighan15-test")
    texts, golds = ([row[name] for row in sentences] for name in ("text", "corrected"))
    correction(wfsts, texts, golds)
    calibration(wfsts, texts, golds)
    native(wfsts, essays)
    swapped_words(wfsts, essays)


if __name__ == "__main__":
    main()
