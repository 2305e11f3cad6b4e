"""Errors found in native writers' text, and false alarms on edited text: the figures in docs/measurements.md.

python benchmarks/edits.py sentences [--encoder]  faulty sentences: NaCGEC, fold 1
python benchmarks/edits.py edited [--encoder]     false alarms on edited text that the LM has not seen
python benchmarks/edits.py read [--encoder]       100 suggestions on pupils' essays, to read
python benchmarks/edits.py awkward                how often an awkward passage holds a tagged error
python benchmarks/edits.py time                   45 essays with the encoder, against one plain pass of it
"""

import argparse
import gzip
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import asdict

import score_edits as measure
from common import CLSI, CORPORA, SHARED, WORK, corpus, lm, rows

from clsi.encoders.characters import NAME as ENCODER
from clsi.feedback.checker import Checker
from clsi.wfst.files import open_lm

BLOCK = 20  # lines. No LM or weights here see every 25th block, and every 50th is reported on
CLASS_SIZE = 45


def gold(name):
    return measure.read_gold(SHARED / "data" / "grammar" / f"{name}.jsonl")


def corpus_blocks():
    """Each block's corpus, its number there, and its text."""
    for name in CORPORA:
        lines = gzip.decompress(corpus(name).read_bytes()).decode().split("\n")
        for number, first in enumerate(range(0, len(lines), BLOCK)):
            yield name, number, "\n".join(lines[first : first + BLOCK])


def held_out_lm():
    path = WORK / "held-out.lm"
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        kept = WORK / "kept.txt"
        kept.write_text("".join(f"{text}\n" for _, number, text in corpus_blocks() if number % 25), "utf-8")
        subprocess.run([*CLSI, "build-lm", kept, "-o", path], check=True, stdout=sys.stderr)
    return path


def checker(path, options):
    encoder = ENCODER if options.encoder else None
    return Checker(open_lm(path), jobs=1, writers=options.writers, encoder=encoder)


def unread_essays():
    """The pupils' essays on which nothing was written or tuned, in a seeded order."""
    essays = [row["text"] for row in rows("essays/cedcc") if row["fold"] in "12"]
    return random.Random(0).sample(essays, len(essays))


def sentences(options):
    table = [row for row in gold("nacgec") if row["fold"] == 1]
    print("| LM | Sentences | Suggestions | Found: P | R | F0.5 | Fixed: P | R | F0.5 |")
    for name in ("full", "starter"):
        checked = checker(lm(name), options).check(row["text"] for row in table)
        pairs = [(row, list(map(asdict, own.edits))) for row, own in zip(table, checked, strict=True)]
        for fault in [None, *sorted({row["fault"] for row in table})] if name == "full" else [None]:
            chosen, results = zip(*(pair for pair in pairs if fault in (None, pair[0]["fault"])), strict=True)
            cells = [f"{v:.2f}" for part in measure.score(chosen, results).values() for v in part.values()]
            print(
                "", name, f"{fault or 'all'} ({len(chosen)})", sum(map(len, results)), *cells, "", sep=" | "
            )


def edited(options):
    blocks = [(name, text) for name, number, text in corpus_blocks() if number % 50 == 0]
    blocks = blocks[:: 8 if options.encoder else 1]  # the encoder is slow
    print("| LM | Corpus | Characters | Wrong characters | Other edits | All, per 1,000 characters |")
    for name, path in {"held-out": held_out_lm(), "starter": None}.items():
        counts = Counter()
        checked = checker(path, options).check(text for _, text in blocks)
        for (source, text), feedback in zip(blocks, checked, strict=True):
            for part in (source, "all"):
                counts[part] += len("".join(text.split()))
                counts.update((part, edit.type == "character") for edit in feedback.edits)
        for part in (*CORPORA, "all"):
            wrong, other = (1000 * counts[part, kind] / counts[part] for kind in (True, False))
            print(f"| {name} | {part} | {counts[part]:,} | {wrong:.2f} | {other:.2f} | {wrong + other:.2f} |")


def read(options):
    essays = unread_essays()[: CLASS_SIZE if options.encoder else None]
    checked = zip(essays, checker(lm(), options).check(essays), strict=True)
    made = [(essay, edit) for essay, feedback in checked for edit in feedback.edits]
    for number, (essay, edit) in enumerate(random.Random(0).sample(made, min(len(made), 100)), 1):
        reach = 50 if edit.suggested is None else 14
        before, after = essay[max(edit.start - reach, 0) : edit.start], essay[edit.end : edit.end + reach]
        marked = f"{before}[{essay[edit.start : edit.end]}→{edit.suggested}]{after}"
        print(number, edit.type, f"{edit.confidence:.2f}", "¶".join(marked.split()))
    print(f"{len(made)} suggestions in {sum(map(len, essays)):,} characters:")
    print(dict(Counter(edit.type for _, edit in made)))


def awkward(options):
    print("| Texts | Severity from | Passages | Hold an error |")
    for name in ("nacgec", "tocfl-a2", "tocfl-b1"):
        table = [row for row in gold(name) if row["fold"] == 1]
        checked = Checker(open_lm(lm()), jobs=1).check(row["text"] for row in table)
        for least in (0, 0.5, 1):
            marks = [
                [asdict(s) | {"suggested": None} for s in f.awkward if s.severity >= least] for f in checked
            ]
            precision = measure.score(table, marks)["found"]["precision"]
            print(f"| {name} | {least} | {sum(map(len, marks))} | {precision:.2f} |")


def plain_pass(essays):
    """The encoder alone, loaded and run over the essays in pieces that fit it."""
    import torch
    import transformers

    tokeniser = transformers.AutoTokenizer.from_pretrained(ENCODER)
    model = transformers.AutoModel.from_pretrained(ENCODER).eval()
    with torch.inference_mode():
        for essay in essays:
            for start in range(0, len(essay), 510):
                model(**tokeniser(essay[start : start + 510], return_tensors="pt"))


def timing(options):
    import transformers  # noqa: F401  (neither side pays for the import)

    essays, path, options.encoder = unread_essays()[:CLASS_SIZE], lm(), True
    with tempfile.TemporaryDirectory() as empty:
        os.environ["CLSI_CACHE"] = empty
        start = time.process_time()
        checker(path, options).check(essays)
        middle = time.process_time()
    plain_pass(essays)
    ours, plain = middle - start, time.process_time() - middle
    print(f"{ours:.0f} s of CPU against {plain:.0f} s: {ours / plain:.2f} times")


def parser_of(description, parts):
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("--encoder", action="store_true")
    return parser


def main():
    parts = {"sentences": sentences, "edited": edited, "read": read, "awkward": awkward, "time": timing}
    parser = parser_of(__doc__, parts)
    parser.add_argument("--writers", default="native")
    options = parser.parse_args()
    parts[options.part](options)


if __name__ == "__main__":
    main()
