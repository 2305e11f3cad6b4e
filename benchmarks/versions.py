"""This checkout beside another, in one run: the first check on a new machine, and scoring with the encoder.

python benchmarks/versions.py OTHER_CHECKOUT [first] [encoder]    (when idle)
"""

import argparse
import csv
import os
import sys
import tempfile
from pathlib import Path

from common import ROOT, WORK, essay_set
from size import run, show

from clsi.encoders.characters import NAME

MARKED, SCORED = 12, 60


def first_check(checkout):
    """With nothing cached: it builds the starter model and compiles the kernels."""
    with tempfile.TemporaryDirectory() as folder:
        empty = os.environ | {"CLSI_CACHE": folder, "NUMBA_CACHE_DIR": folder}
        return run(sys.executable, checkout / "cli.py", "check", ROOT / "examples" / "essay.txt", env=empty)


def encoder_scoring(checkout):
    """Each version fits its own model. The essays that it then scores are new to its cache."""
    texts, _, scores, _ = essay_set("highschool")
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        folder, clsi = Path(name), [sys.executable, checkout / "cli.py"]
        tables = {
            "marked.csv": [(text[:150], score) for text, score in zip(texts, scores[:MARKED], strict=False)],
            "new.csv": [(text, "") for text in texts[-SCORED:]],
        }
        for table, rows in tables.items():
            with (folder / table).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("text", "score"), *rows])
        own, model = os.environ | {"CLSI_CACHE": name}, folder / "encoder.model"
        run(*clsi, "fit", folder / "marked.csv", "--encoder", NAME, "-o", model, env=own)
        run(*clsi, "score", folder / "marked.csv", "-m", model, env=own)  # compiles what is left
        return run(*clsi, "score", folder / "new.csv", "-m", model, env=own)


if __name__ == "__main__":
    parts = {"first": first_check, "encoder": encoder_scoring}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    options = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    for part in options.parts:
        show(part, parts[part](ROOT), parts[part](options.other), "the other version")
