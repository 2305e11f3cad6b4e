"""How long `clsi mark` takes to move between essays in Chromium, as a share of `clsi score essay.txt`.

Usage: python benchmarks/marking.py prepare   (builds the books, once)
       python benchmarks/marking.py
"""

import csv
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from itertools import zip_longest

from common import CLSI, ESSAY_SETS, ROOT, WORK, compile_sources, rows
from playwright.sync_api import sync_playwright

from clsi.files.essays.essay import Essay
from clsi.files.tables.pupils import Pupil
from clsi.web.book.assignments import add_assignment as new_assignment
from clsi.web.book.file import Book
from clsi.web.book.pupils import class_named
from clsi.web.marking import intake, learning
from clsi.web.marking.reading import Delivery

FOLDER = WORK / "marking"
CLASS, MARKED, LARGE, MOVES = 90, 30, 5000, 30
READING = 200  # milliseconds on each essay

# From the key's event until the frame that shows the next essay has been drawn.
STOPWATCH = """() => {
    window.lap = new Promise((done) => addEventListener("keydown", ({ timeStamp }) => {
        new MutationObserver((_, observer) => {
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
        }).observe(document.getElementById("manuscript"), { childList: true });
    }, { once: true, capture: true }));
}"""


def add_assignment(book, title, table, marked):
    """`table`'s marks are put on a scale of 0 to 100."""
    top = max(float(row["score"]) for row in table)
    marks = [f"{100 * float(row['score']) / top:.0f}" for row in table[:marked]]
    essays = [
        Essay(str(n), row["text"], cells={"score": mark}, pupil=Pupil(str(n), ""))
        for n, (row, mark) in enumerate(zip_longest(table, marks, fillvalue=""))
    ]
    delivery = Delivery(essays, [Pupil(str(n), "") for n in range(CLASS)])
    with book.writing() as db:
        particulars = intake.particulars_today(title, (0, 100), "native")
        assignment = new_assignment(db, class_named(db, "class"), particulars)
        intake.take_in(db, assignment, delivery)
    learning.check(book, assignment, None)


def prepare():
    """The same 90 cedcc essays, alone and as the last assignment in a book of 5,000."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    latest = rows("essays/cedcc")[:CLASS]
    others = [row for name in ESSAY_SETS for row in rows(f"essays/{name}") if row not in latest]
    others = (others * 2)[: LARGE - CLASS]
    large = Book.open(FOLDER / "large.book")
    for first in range(0, len(others), CLASS):
        add_assignment(large, f"Week {first // CLASS}", others[first : first + CLASS], CLASS)
    for book in (Book.open(FOLDER / "small.book"), large):
        add_assignment(book, "This week", latest, MARKED)
        learning.catch_up(book, ask(book.path, "SELECT max(id) FROM assignment"), None)
    with (FOLDER / "marked.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "score"), *((row["text"], row["score"]) for row in latest)])


def ask(path, query):
    with closing(sqlite3.connect(path, 30)) as db:
        return db.execute(query).fetchone()[0]


def scoring_time():
    def once():
        start = time.perf_counter()
        subprocess.run(
            [*CLSI, "score", ROOT / "examples/essay.txt"], cwd=FOLDER, check=True, capture_output=True
        )
        return 1000 * (time.perf_counter() - start)

    subprocess.run([*CLSI, "fit", "marked.csv"], cwd=FOLDER, check=True, capture_output=True)
    return statistics.median([once() for _ in range(6)][1:])


@contextmanager
def serving(path):
    line = [*CLSI, "mark", "--book", path, "--no-browser"]
    with subprocess.Popen(line, cwd=FOLDER, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield server.stdout.readline().decode().strip()
        finally:
            server.terminate()


def timed(page, key):
    page.wait_for_timeout(READING)
    page.evaluate(STOPWATCH)
    page.keyboard.press(key)
    return page.evaluate("window.lap")


def moves(browser, name):
    """Milliseconds, by the kind of move. Each mark sets off a refit, and only a move in one counts for it."""
    path = shutil.copy(FOLDER / f"{name}.book", FOLDER / "in-use.book")
    assignment = ask(path, "SELECT max(id) FROM assignment")
    stale = f"SELECT fit.revision < book.revision FROM fit, book WHERE assignment = {assignment}"
    with serving(path) as address, browser.new_page(viewport={"width": 1366, "height": 650}) as page:
        page.goto(f"{address}assignments/{assignment}/start")
        page.wait_for_selector("#manuscript .text")
        times = {"next essay": [timed(page, "np"[move >= MOVES // 2]) for move in range(MOVES)]}
        refitting = times["next essay, during a refit"] = []
        saving = times["save a mark and go on, during a refit"] = []
        for move in range(MOVES):
            page.keyboard.type(str(50 + move))
            for laps, key in ((saving, "Enter"), (refitting, "p"), (refitting, "n")):
                was_stale, lap = ask(path, stale), timed(page, key)
                laps += [lap] if was_stale and ask(path, stale) else []
    return times


def main():
    if sys.argv[1:] == ["prepare"] or not (FOLDER / "marked.csv").exists():
        prepare()
    if sys.argv[1:]:
        return
    compile_sources()
    peer = scoring_time()
    print(f"clsi score essay.txt: {peer:.0f} ms\n")
    print(
        "| Essays in the book | Move | Moves | Median | Share | 90th percentile | Share |\n"
        + "|---" * 7
        + "|"
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, size in (("small", CLASS), ("large", LARGE)):
            for kind, times in moves(browser, name).items():
                figures = statistics.median(times), statistics.quantiles(times, n=10)[-1]
                cells = " | ".join(f"{figure:.0f} ms | {figure / peer:.3f}" for figure in figures)
                print(f"| {size:,} | {kind} | {len(times)} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
