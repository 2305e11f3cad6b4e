"""Where the benchmarks find the public data, and the language models made from it."""

import compileall
import csv
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
SHARED = Path(os.environ.get("CLSI_SHARED", ROOT.parent / "shared"))
WORK = ROOT / "build" / "benchmarks"
CLSI = [sys.executable, str(ROOT / "cli.py")]
CORPORA = ("news", "literature", "mixture")
ESSAY_SETS = ("tocfl-a2", "tocfl-b1", "acea", "highschool", "cedcc")


def rows(name):
    """The rows of a table under data/, such as `essays/acea`."""
    with (SHARED / "data" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def essay_set(name):
    """Texts, prompts, scores and folds."""
    table = rows(f"essays/{name}")
    scores, folds = (np.array([float(row[column]) for row in table]) for column in ("score", "fold"))
    return [row["text"] for row in table], [row.get("prompt", "") for row in table], scores, folds


def corpus(name):
    return SHARED / "data" / "corpora" / f"{name}.txt.gz"


def lm(name="full"):
    """The LM of one corpus, or of all three, built once. None stands for the starter model."""
    if name == "starter":
        return None
    path = WORK / f"{name}.lm"
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        sources = [corpus(part) for part in (CORPORA if name == "full" else [name])]
        subprocess.run([*CLSI, "build-lm", *sources, "-o", path], check=True, stdout=sys.stderr)
    return path


def compile_sources():
    """As pip does. A checkout where Python may write no bytecode would compile them at every start."""
    compileall.compile_dir(ROOT / "clsi", quiet=1)
