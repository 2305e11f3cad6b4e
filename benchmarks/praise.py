"""Praise and comments.

python benchmarks/praise.py similes   F1 on rhetoric/similes-dev: of the model, and of what `check` praises
python benchmarks/praise.py variety   how many essays are praised, and how alike the comments of a class are
python benchmarks/praise.py time      the time that praise and comments take, over one pass of jieba
python benchmarks/praise.py read      twenty cedcc and ten TOCFL essays, each with its marks and its comment
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from time import process_time

import numpy as np
from common import lm, rows
from sklearn.metrics import precision_recall_fscore_support

from clsi.feedback import checker
from clsi.feedback.checker import Checker
from clsi.feedback.praise.similes import SURE, margin
from clsi.feedback.spelling.guards import working_copy
from clsi.files.essays.essay import Essay
from clsi.marking import pipeline
from clsi.marking.script import Script
from clsi.wfst.files import open_lm

CLASS = 45
SETS = (("cedcc", "native", 20), ("tocfl-b1", "learner", 5), ("tocfl-a2", "learner", 5))


def checked(wfst, table, writers="native"):
    scripts = (Script(Essay(row["id"], row["text"])) for row in table)
    return list(pipeline.checked(Checker(wfst, jobs=1, writers=writers), scripts))


def similes(wfst, options):
    table = rows("rhetoric/similes-dev")
    labels = [row["simile"] == "1" for row in table]
    sentences = working_copy([row["text"] for row in table]).strings()
    margins = np.array([margin(*sentence.partition("像")[::2]) for sentence in sentences])
    praised = [any(one.type == "simile" for one in own.praise) for own in checked(wfst, table)]
    for name, found in (("the model", margins > 0), ("its sure ones", margins >= SURE), ("praised", praised)):
        precision, recall, f1, _ = precision_recall_fscore_support(labels, found, average="binary")
        print(f"{name:14} precision {precision:.3f}  recall {recall:.3f}  F1 {f1:.3f}")


def drawn(name, count, options):
    """From the folds that the checker's weights and counts have not seen."""
    folds = ("1", "2") if name == "cedcc" else ("1",)
    table = [row for row in rows(f"essays/{name}") if row["fold"] in folds]
    return random.Random(options.seed).sample(table, count)


def variety(wfst, options):
    for name, writers, _ in SETS:
        feedback = checked(wfst, drawn(name, CLASS, options), writers)
        comments = [own.comment.to("zh") for own in feedback]
        frames = [re.sub(r"(“[^”]*”|「[^」]*」)+|\d+", "_", comment) for comment in comments]
        sentences = Counter(sentence for frame in frames for sentence in frame.split("。") if sentence)
        print(
            f"{name:9} {sum(bool(own.praise) for own in feedback)} of {CLASS} praised.",
            f"Without their quotes: {len(set(frames))} different comments, {len(sentences)} different",
            f"sentences of {sentences.total()}, the commonest {max(sentences.values())} times",
        )


def time(wfst, options):
    """The least CPU time of three runs. It times the checker's own calls, and then one pass of jieba."""
    import jieba

    table = [row for name in ("cedcc", "acea", "tocfl-b1") for row in drawn(name, 90, options)]
    spent = Counter()

    def timed(name, function):
        def call(first, *others):
            first = list(first) if name == "with_shared" else first  # which would run the finders
            start = process_time()
            result = function(first, *others)
            result = list(result) if isinstance(result, Iterator) else result
            spent[name] += process_time() - start
            return result

        return call

    for name in ("proses_of", "candidates", "with_shared", "choose"):
        setattr(checker, name, timed(name, getattr(checker, name)))
    pipeline.drafted = timed("drafted", pipeline.drafted)
    ours, theirs = [], []
    for _ in range(3):
        spent.clear()
        margin.cache_clear()
        checked(wfst, table)
        ours.append(spent.total())
        timed("jieba", lambda texts: [jieba.lcut(text) for text in texts])([row["text"] for row in table])
        theirs.append(spent["jieba"])
    print({name: f"{seconds / len(table) * 1e6:.0f} µs" for name, seconds in spent.items()})
    print(f"praise and comments take {min(ours) / min(theirs):.2f} of jieba's time")


def read(wfst, options):
    for name, writers, count in SETS:
        table = drawn(name, count, options)
        for row, own in zip(table, checked(wfst, table, writers), strict=True):
            text = row["text"]
            marks = [(e.start, e.end, f"→{e.suggested} {e.confidence:.2f}") for e in own.edits]
            for start, end, note in sorted(marks + [(p.start, p.end, p.type) for p in own.praise])[::-1]:
                text = f"{text[:start]}〖{text[start:end]} {note}〗{text[end:]}"
            print(f"## {name} {row['id']}\n{text}\n>> {own.comment.to('zh')}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (similes, variety, time, read)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--lm", default="full", choices=("full", "starter"))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    parts[arguments.part](open_lm(lm(arguments.lm)), arguments)
