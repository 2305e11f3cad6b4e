"""Handwriting, beside stock rapidocr in the same run.

    python benchmarks/handwriting.py [accuracy] [phone] [speed]

Each reader is a process of its own with an empty cache of pages, and may use every core.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import psutil
from common import CLSI, ROOT, SHARED
from PIL import Image

from clsi.storage.cache import cache_folder

sys.path.append(str(ROOT / "tests" / "handwriting"))
from drawn_pages import photographed
from score_text import error_rates, folded

PAGES = SHARED / "data" / "handwriting"
STOCK = """
import json, sys
from rapidocr import RapidOCR
read = RapidOCR(params={"Global.log_level": "error"})
print(json.dumps([{"id": path, "text": "\\n".join(read(path).txts or ())} for path in sys.argv[1:]]))
"""
READERS = {"stock": [sys.executable, "-c", STOCK], "clsi": [*CLSI, "transcribe", "--format", "json"]}


def run(command, work):
    """What it prints, its seconds on the clock and of CPU, and its peak memory in GB."""
    with tempfile.TemporaryFile() as output:
        environment, began, peak = os.environ | {"CLSI_CACHE": str(work / "cache")}, time.perf_counter(), 0
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL, env=environment, cwd=work)
        while process.status() != psutil.STATUS_ZOMBIE and process.poll() is None:
            peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
            time.sleep(0.02)
        assert process.wait() == 0
        output.seek(0)
        return json.load(output), time.perf_counter() - began, cpu, peak / 1e9


def rates(name, labels, folder, work):
    paths = [folder / label["file"] for label in labels]
    results = {reader: run([*command, *paths], work)[0] for reader, command in READERS.items()}
    for reader, found in results.items():
        print(
            name, reader, *(f"{kind} {rate:.1%}" for kind, rate in sorted(error_rates(labels, found).items()))
        )
    return results


def suggestions(inputs, work):
    """Each by its page, the words that it is on, and its fix."""
    found = []
    for essay in run([*CLSI, "check", *inputs, "--format", "json"], work)[0]:
        text = essay.get("transcription") or Path(essay["id"]).read_text("utf-8")
        for edit in essay["edits"]:
            words = text[edit["start"] : edit["end"]] or text[edit["start"] - 1]
            found.append((Path(essay["id"]).stem, folded(words), folded(edit["suggested"] or "")))
    return found


def as_files(texts, folder):
    folder.mkdir()
    for name, text in texts.items():
        (folder / name).with_suffix(".txt").write_text(text, "utf-8")
    return [folder]


def accuracy(labels, work):
    results = rates("pages", labels, PAGES, work)
    right = suggestions(as_files({label["file"]: label["text"] for label in labels}, work / "right"), work)
    stock = as_files({Path(one["id"]).name: one["text"] for one in results["stock"]}, work / "stock")
    print("suggestions on the right text", len(right))
    for reader, inputs in {"stock": stock, "clsi": [PAGES / label["file"] for label in labels]}.items():
        found = suggestions(inputs, work)
        beyond = [one for one in found if one not in right]
        print(
            f"  {reader}: {len(found) - len(beyond)} of those, and {len(beyond)} beyond",
            *beyond * (reader == "clsi"),
        )
    unsure = sum(span["end"] - span["start"] for one in results["clsi"] for span in one["unsure"])
    print(f"unsure {unsure / sum(len(one['text']) for one in results['clsi']):.1%}")


def phone(labels, work):
    """The seeds are none that were seen while the reader was written."""
    scans = [label for label in labels if label["kind"] != "photograph"]
    (folder := work / "phone").mkdir()
    for seed, label in enumerate(scans, 100):
        photographed(Image.open(PAGES / label["file"]), seed).save(folder / label["file"], quality=85)
    rates("phone", scans, folder, work)


def speed(labels, work):
    """The two squared pages in turn. Each copy loses other pixels of its margin, so none is in the cache."""
    (folder := work / "class").mkdir()
    squared = [Image.open(PAGES / label["file"]) for label in labels if label["kind"] == "squared"]
    for number, page in enumerate(islice(cycle(squared), 45)):
        page.crop((number % 5, number // 5, *page.size)).save(folder / f"{number:02}.jpg", quality=92)
    costs = {
        reader: run([*command, *sorted(folder.iterdir())], work)[1:] for reader, command in READERS.items()
    }
    for reader, (clock, cpu, memory) in costs.items():
        ratios = f"{clock / costs['stock'][0]:.2f} and {cpu / costs['stock'][1]:.2f} of stock's"
        print(f"45 pages, {reader}: {clock:.0f} s, {cpu:.0f} s of CPU ({ratios}), {memory:.2f} GB")


if __name__ == "__main__":
    with (PAGES / "labels.csv").open(encoding="utf-8", newline="") as file:
        table = list(csv.DictReader(file))
    subprocess.run(
        [*READERS["clsi"], ROOT / "examples" / "handwritten.heic"], check=True, capture_output=True
    )
    with (
        tempfile.TemporaryDirectory() as scratch
    ):  # it starts with the starter model and the compiled kernels
        shutil.copytree(
            cache_folder(), Path(scratch, "cache"), ignore=shutil.ignore_patterns("pages", "*.sqlite")
        )
        for part in (accuracy, phone, speed):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(table, Path(scratch))
