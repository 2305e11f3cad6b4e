"""What a language model is worth as the second reader: errors found, the gain in agreement, and its time.

python benchmarks/reader.py URL [--model NAME] [--gold FILE] [--marked TABLE] [--most N] [--writers learner]

--gold has a JSON object a line, with `text` and `references`: see README.md. --marked is a table as `fit`
takes it. Both are by default from the public data. Nothing comes from the cache, so the times are real.
"""

import argparse
import logging
import random
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import score_edits
from common import SHARED

from clsi import ClsiError, Scorer
from clsi.evaluation.metrics import qwk
from clsi.feedback import WRITERS
from clsi.feedback.checker import Checker
from clsi.files.essays.essay import Essay
from clsi.files.essays.training_sets import read_marked
from clsi.marking.pipeline import checked, new_findings
from clsi.marking.script import Script
from clsi.model.reader_terms import FEWEST_RATED, try_ratings
from clsi.progress import progress
from clsi.reader.questions import for_ratings
from clsi.reader.reader import Reader
from clsi.wfst.files import open_lm

PUBLIC = {
    "native": ("grammar/cedcc-errors.jsonl", "essays/cedcc.csv"),
    "learner": ("grammar/tocfl-b1.jsonl", "essays/tocfl-b1.csv"),
}


def timed(reader, label, ask, essays):
    reviews, seconds = [], []
    for essay in progress(essays, label, len(essays)):
        begun = time.perf_counter()
        reviews.append(ask(essay))
        seconds += [] if reader.fault(essay) else [time.perf_counter() - begun]
    median = f"{statistics.median(seconds):.1f} s an essay (median)" if seconds else "no time to give"
    print(f"\n{label}: {len(seconds)} of {len(essays)} essays answered, {median}")
    return reviews


def some(items, most):
    return random.Random(0).sample(items, min(most, len(items)))


def errors(reader, options):
    """Only fold 1, where there are folds: the shipped finders learned from the others."""
    rows = some([row for row in score_edits.read_gold(options.gold) if row.get("fold", 1) == 1], options.most)
    essays = [Essay("", row["text"]) for row in rows]
    scripts = list(
        checked(Checker(open_lm(options.lm), jobs=1, writers=options.writers), map(Script, essays))
    )
    reviews = timed(reader, "Errors and comments", reader.review, essays)
    added = [
        new_findings(one.essay, one.findings, review.edits)
        for one, review in zip(scripts, reviews, strict=True)
    ]
    found = {
        "clsi alone": [script.edits for script in scripts],
        "The reader alone": [review.edits for review in reviews],
        "What the reader adds": added,
        "Both": [[*script.edits, *more] for script, more in zip(scripts, added, strict=True)],
    }
    print(
        "| | Edits | Found: precision | recall | F0.5 | Fixed: precision | recall | F0.5 |\n"
        + "|---" * 8
        + "|"
    )
    for name, edits in found.items():
        parts = score_edits.score(rows, [list(map(vars, own)) for own in edits]).values()
        figures = " | ".join(f"{value:.3f}" for part in parts for value in part.values())
        print(f"| {name} | {sum(map(len, edits))} | {figures} |")
    points = sum(len(review.comment.splitlines()) for review in reviews)
    print(f"Points of comments that passed the checks: {points} of {4 * len(reviews)}")


def agreement(reader, options):
    """The scorer learns from every mark, and a sample of the essays is rated."""
    marked = read_marked(options.marked)
    essays, marks = marked.essays, next(iter(marked.scores.values()))
    scorer = Scorer(lm=options.lm, writers=options.writers)
    model = scorer.fit([one.body for one in essays], marks.values, [one.prompt for one in essays]).model_
    known, question = model.validation, for_ratings(reader.learner, ())
    chosen = some(range(len(known.rows)), options.most)
    sample = [essays[known.rows[row]] for row in chosen]
    ratings = timed(reader, "Ratings", lambda essay: next(reader.rate([essay], *question)), sample)
    rated = {row: rating.values for row, rating in zip(chosen, ratings, strict=True) if rating}
    if len(rated) < FEWEST_RATED:
        print(f"It takes {FEWEST_RATED} rated essays to measure a gain.")
        return
    raw, human, scale = known.raw[list(rated)], known.human[list(rated)], model.scales["score"]
    trial = try_ratings("", "", np.array(list(rated.values())), raw, human)
    print("| Out of fold | QWK | RMSE |\n|---|---|---|")
    for name, scores, error in (
        ("Without", raw, trial.without),
        ("With", raw + trial.shifts, trial.with_ratings),
    ):
        print(f"| {name} the ratings | {qwk(human[:, 0], scale.round(scores[:, 0])):.3f} | {error:.3f} |")
    print("That is a clear gain." if trial.is_gain else "That is no clear gain.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("url")
    parser.add_argument("--model")
    parser.add_argument("--remote", action="store_true", help="allow a server on another computer")
    parser.add_argument("--gold", type=Path)
    parser.add_argument("--marked", type=Path)
    parser.add_argument("--most", type=int, default=200, help="essays to send, for each of the two parts")
    parser.add_argument("--writers", choices=WRITERS, default=WRITERS[0])
    parser.add_argument("--lm", type=Path, help="by default, the starter model")
    options = parser.parse_args()
    if not (options.gold or options.marked):
        options.gold, options.marked = (SHARED / "data" / name for name in PUBLIC[options.writers])
    logging.basicConfig(format="%(message)s")
    try:
        reader = Reader.at(options.url, options.model, options.remote, cached=False)
        reader.brief((), options.writers)
        for part, path in ((errors, options.gold), (agreement, options.marked)):
            if path:
                part(reader, options)
    except (ClsiError, OSError) as error:
        sys.exit(str(error))
    reader.report()
