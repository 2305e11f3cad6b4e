"""Whole commands at an exam board's size, each as a ratio to jieba or to its own smaller run.

python benchmarks/size.py [sizes] [start] [score] [check] [fit] [build-lm] [--small]    (when idle)

Large inputs are recombined from the shared text. Memory is the peak of a command and its workers together.
"""

import argparse
import contextlib
import csv
import functools
import gzip
import os
import random
import re
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

import psutil
from common import CLSI, CORPORA, ROOT, SHARED, WORK, compile_sources, corpus, essay_set, lm

JIEBA_START = [sys.executable, "-c", "import jieba; jieba.lcut('你好')"]
JIEBA_LOOP = """
import csv, gzip, sys, jieba
for name in sys.argv[1:]:
    table = name.endswith(".csv")
    file = (open if table else gzip.open)(name, "rt", encoding="utf-8")
    for text in (row["text"] for row in csv.DictReader(file)) if table else file:
        jieba.lcut(text)
"""
CLAUSE = re.compile(r"[^，。！？\n]+[，。！？\n]*")


class Cost(NamedTuple):
    seconds: float
    cpu: float  # seconds, on all cores together
    gigabytes: float  # resident, at the peak


def resident(process):
    """In bytes. On Linux, the pages that workers share count once."""
    return process.memory_full_info().pss if psutil.LINUX else process.memory_info().rss


def run(*command, env=None):
    """Counting shared pages would slow a command that uses every core, so it is done only as memory grows."""
    start, peak, highest, before = time.perf_counter(), 0, 0, os.times()
    process = psutil.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(True)]
            if (size := sum(one.memory_info().rss for one in family)) > 1.02 * highest:
                peak, highest = max(peak, sum(map(resident, family))), size
        time.sleep(0.1)
    assert process.returncode == 0, command
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return Cost(time.perf_counter() - start, cpu, peak / 1e9)


def essays(count):
    """Each takes the length and score of an acea essay, and random clauses from essays with that score."""
    path = WORK / f"essays-{count}.csv"
    if not path.exists():
        texts, _, scores, _ = essay_set("acea")
        clauses = [CLAUSE.findall(text) for text in texts]
        pools = {
            level: [c for own, s in zip(clauses, scores, strict=True) if s == level for c in own]
            for level in set(scores)
        }
        rng = random.Random(count)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "score", "text"])
            for row, like in enumerate(rng.choices(range(len(texts)), k=count)):
                writer.writerow(
                    [row, int(scores[like]), "".join(rng.choices(pools[scores[like]], k=len(clauses[like])))]
                )
    return path


def tenfold_corpus():
    """Thirty files in which half of one clause runs on into half of another, which makes new n-grams."""
    folder = WORK / "tenfold"
    if not folder.exists():
        folder.mkdir()
        for name in CORPORA:
            clauses = CLAUSE.findall(gzip.decompress(corpus(name).read_bytes()).decode())
            for copy in range(10):
                rng = random.Random(copy)
                cuts = [rng.randrange(len(clause)) for clause in clauses]
                tails = [clause[cut:] for clause, cut in zip(clauses, cuts, strict=True)]
                rng.shuffle(tails)
                text = "".join(
                    clause[:cut] + tail for clause, cut, tail in zip(clauses, cuts, tails, strict=True)
                )
                (folder / f"{name}-{copy}.txt").write_text(text, encoding="utf-8")
    return folder


def acea_model():
    path = WORK / "acea.model"
    if not path.exists():
        run(*CLSI, "fit", SHARED / "data" / "essays" / "acea.csv", "--lm", lm(), "-o", path)
    return path


def sizes():
    small = WORK / "examples.model"
    if not small.exists():
        run(*CLSI, "fit", ROOT / "examples" / "essays.csv", "-o", small)
    files = {"the full LM": lm(), "acea, full LM": acea_model(), "the examples, starter LM": small}
    print("; ".join(f"{name}: {path.stat().st_size / 1e6:.1f} MB" for name, path in files.items()))


def start_up():
    essay = WORK / "essay.txt"
    essay.write_text(essay_set("highschool")[0][0], encoding="utf-8")
    commands = {
        "score": [*CLSI, "score", essay, "-m", acea_model()],
        "check": [*CLSI, "check", essay, "--lm", lm()],
        "jieba": JIEBA_START,
    }
    times = {name: [] for name in commands}
    for _ in range(12):
        for name, command in commands.items():
            start = time.perf_counter()
            subprocess.run(command, capture_output=True, check=True)
            times[name].append(time.perf_counter() - start)
    seconds = {name: statistics.median(taken[1:]) for name, taken in times.items()}
    for name in ("score", "check"):
        ratio = seconds[name] / seconds["jieba"]
        print(f"{name}, one essay: {seconds[name]:.2f} s, {ratio:.2f} times starting jieba")


@functools.cache
def jieba_loop(*inputs):
    return run(sys.executable, "-c", JIEBA_LOOP, *inputs)


def show(label, cost, other, its_name):
    print(
        f"{label}: {cost.seconds:.0f} s, {cost.seconds / other.seconds:.2f} times {its_name} "
        f"({cost.cpu / other.cpu:.2f} in CPU time), {cost.gigabytes:.2f} GB",
        flush=True,
    )


def scaling(name, options, small, large):
    """`small` and `large` are lists of inputs; `large` is ten times the size, or None."""
    peer, cost = jieba_loop(*small), run(*CLSI, name, *small, *options)
    show(name, cost, peer, "the jieba loop")
    if large:
        show(f"{name}, ten times the size", run(*CLSI, name, *large, *options), cost, "that")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["sizes", "start", "score", "check", "fit", "build-lm"])
    parser.add_argument("--small", action="store_true", help="leave out the tenfold runs")
    options = parser.parse_args()
    compile_sources()
    full, large = lm(), not options.small
    if "sizes" in options.parts:
        sizes()
    if "start" in options.parts:
        start_up()
    if "score" in options.parts:
        scaling(
            "score",
            ["-m", acea_model(), "-o", WORK / "out.csv"],
            [essays(8_000)],
            large and [essays(80_000)],
        )
    if "check" in options.parts:
        scaling("check", ["--lm", full, "-o", WORK / "checked.json"], [essays(20_000)], None)
    if "fit" in options.parts:
        scaling(
            "fit", ["--lm", full, "-o", WORK / "out.model"], [essays(10_000)], large and [essays(100_000)]
        )
    if "build-lm" in options.parts:
        scaling("build-lm", ["-o", WORK / "out.lm"], list(map(corpus, CORPORA)), large and [tenfold_corpus()])
