"""Mean QWK per prompt of short-answer after marking the answers that `clsi pick` chooses, or random ones."""

import argparse
import functools

import numpy as np
from questions import SETS, agreement, keep, questions

from clsi.answers.picking import pick_answers
from clsi.scales.settings import Settings


def picked(split, count):
    return keep(split.scores, pick_answers(split.texts, count, references=split.references))


def at_random(split, count, rng):
    written = [row for row, text in enumerate(split.texts) if text.strip()]
    return keep(split.scores, rng.permutation(written)[:count])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", choices=SETS)
    parser.add_argument("-n", type=int, nargs="+", default=[10, 20])
    parser.add_argument("--draws", type=int, default=3)
    options = parser.parse_args()
    settings, rng = Settings(method="short-answer"), np.random.default_rng(0)
    for name in options.sets:
        prompts = questions(name).values()
        for count in options.n:
            marks = [functools.partial(picked, count=count)]
            marks += [functools.partial(at_random, count=count, rng=rng)] * options.draws
            kappas = np.array([[agreement(splits, settings, mark) for splits in prompts] for mark in marks])
            gains = kappas[0] - kappas[1:].mean(axis=0)
            print(
                f"{name:9} n={count:<3} picked {kappas[0].mean():.3f}  random {kappas[1:].mean():.3f}  "
                f"gain {gains.mean():+.3f} (standard error {gains.std(ddof=1) / len(gains) ** 0.5:.3f})",
                flush=True,
            )


if __name__ == "__main__":
    main()
