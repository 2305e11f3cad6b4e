"""Errors in native pupils' essays, through the command with its starter LM: figures in docs/measurements.md.

python benchmarks/pupils.py errors [--encoder]       real errors: cedcc-errors, which is model-labelled
python benchmarks/pupils.py pairs [--encoder]        classic pairs, put into real essays' sentences
python benchmarks/pupils.py homophones [--encoder]   likewise, whole words that sound alike
python benchmarks/pupils.py dropped [--encoder]      likewise, a character dropped from a common word
python benchmarks/pupils.py time --clsi OTHER        a class of 45, as a ratio to another install

With --clsi, the first four measure that install.
"""

import json
import os
import random
import re
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import mean

import numpy as np
from common import CLSI, rows
from edits import CLASS_SIZE, ENCODER, gold, measure, parser_of
from slipping import is_common, typed_instead, words

# What is written, then what is meant.
PAIRS = (
    "在再 再在 那哪 哪那 那呢 带戴 戴带 做作 作做 坐座 座坐 的地 的得 地的 得的 地得 得地 象像 像向 向像 "
    "以已 已以 已己 己已 即既 既即 颗棵 棵颗 副幅 幅副 有又 又有 到道 道到 侯候 因应 进近"
)
SENTENCES = 30  # for each pair
TYPED = 600


def checked(texts, options, command=None, jobs=("--jobs", "1")):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "essays.jsonl"
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), "utf-8")
        flags = ["--format", "json", *jobs, *(["--encoder", ENCODER] if options.encoder else [])]
        command = command or ([options.clsi] if options.clsi else CLSI)
        return json.loads(
            subprocess.run([*command, "check", path, *flags], capture_output=True, check=True).stdout
        )


def unread_essays():
    """No weights were fitted to cedcc's fold 2, and nothing was chosen on it."""
    return [row["text"] for row in rows("essays/cedcc") if row["fold"] == "2"]


def sentences():
    found = [one for essay in unread_essays() for one in re.findall("[^。！？\n]+[。！？]", essay)]
    return random.Random(0).sample(own := [one for one in found if 10 <= len(one) <= 80], len(own))


def errors(options):
    """The labels pass over half-width marks, so no suggestion on one is counted."""
    table = gold("cedcc-errors")
    results = [
        [
            edit
            for edit in result["edits"]
            if not re.fullmatch(r"[!-/:-@]+", row["text"][edit["start"] : edit["end"]])
        ]
        for row, result in zip(table, checked([row["text"] for row in table], options), strict=True)
    ]
    for name, figures in measure.score(table, results).items():
        print(name, *(f"{key} {value:.3f}" for key, value in figures.items()), sep="  ")
    print("| Kind of error | Errors | Found |")
    for tag in sorted({error["tag"] for row in table for error in row["references"][0]}):
        own = [row | {"references": [[e for e in row["references"][0] if e["tag"] == tag]]} for row in table]
        count = sum(len(row["references"][0]) for row in own)
        print(f"| {tag} | {count} | {measure.score(own, results)['found']['recall']:.2f} |")
    print("| Type of suggestion | Suggestions | At an error |")
    for kind in sorted({edit["type"] for edits in results for edit in edits}):
        own = [[edit for edit in edits if edit["type"] == kind] for edits in results]
        print(f"| {kind} | {sum(map(len, own))} | {measure.score(table, own)['found']['precision']:.2f} |")


def mended(slips, options):
    """Whether each slip, a sentence with a place and what to write there, is put right."""
    texts = [text[:place] + written + text[place + len(written) :] for text, place, written in slips]
    return [
        result["corrected"][place : place + len(written)] == text[place : place + len(written)]
        for (text, place, written), result in zip(slips, checked(texts, options), strict=True)
    ]


def pairs(options):
    pool, chance, slips = sentences(), random.Random(0), []
    for written, meant in PAIRS.split():
        for text in [text for text in pool if meant in text][: SENTENCES // (3 if options.encoder else 1)]:
            slips.append(
                (text, chance.choice([at for at, char in enumerate(text) if char == meant]), written)
            )
    outcomes = {}
    for (text, place, written), hit in zip(slips, mended(slips, options), strict=True):
        outcomes.setdefault(f"{written} for {text[place]}", []).append(hit)
    print(*(f"{pair} {mean(hits):.2f}" for pair, hits in outcomes.items()), sep="; ")
    print(
        f"Mended, of {len(slips)} slips: {mean(map(mean, outcomes.values())):.3f} over {len(outcomes)} pairs"
    )


def homophones(options):
    chance, slips = random.Random(0), []
    for text in sentences()[: TYPED // (3 if options.encoder else 1)]:
        if choices := [(start, other) for start, word in words(text) for other in typed_instead(word)]:
            slips.append((text, *chance.choice(choices)))
    hits = mended(slips, options)
    whole = [
        hit
        for (text, at, word), hit in zip(slips, hits, strict=True)
        if not set(word) & set(text[at : at + 2])
    ]
    print(f"Mended: {mean(hits):.3f} of {len(hits)}; where both differ, {mean(whole):.3f} of {len(whole)}")


def dropped(options):
    chance, slips = random.Random(0), []
    for text in sentences()[: TYPED // (3 if options.encoder else 1)]:
        if starts := [start for start, word in words(text) if is_common(word)]:
            slips.append((text, chance.choice(starts) + chance.randrange(2)))
    results = checked([text[:at] + text[at + 1 :] for text, at in slips], options)
    outcomes = [
        (
            any(e["start"] <= at <= e["end"] for e in result["edits"]),
            text[max(at - 2, 0) : at + 3] in result["revised"],
        )
        for (text, at), result in zip(slips, results, strict=True)
    ]
    marked, put_back = map(mean, zip(*outcomes, strict=True))
    print(f"Of {len(slips)}: {marked:.3f} are marked, and {put_back:.3f} put back")


def timing(options):
    """With the default --jobs. The first run of each install writes its bytecode, and fills its caches."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    essays, seconds = unread_essays()[:CLASS_SIZE], {"ours": [], "theirs": []}

    def clocks():
        return np.array([time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])])

    for _ in range(8):
        for name, command in (("ours", CLSI), ("theirs", [options.clsi])):
            before = clocks()
            checked(essays, options, command, jobs=())
            seconds[name].append(clocks() - before)
    medians = [np.median(own[1:], axis=0) for own in seconds.values()]
    for clock, ours, theirs in zip(("Elapsed", "CPU"), *medians, strict=True):
        print(f"{clock}: {ours:.2f} s against {theirs:.2f} s, or {ours / theirs:.2f} times")


def main():
    parts = {"errors": errors, "pairs": pairs, "homophones": homophones, "dropped": dropped, "time": timing}
    parser = parser_of(__doc__, parts)
    parser.add_argument("--clsi", help="the command of another install")
    options = parser.parse_args()
    if options.part == "time" and not options.clsi:
        parser.error("time needs --clsi")
    parts[options.part](options)


if __name__ == "__main__":
    main()
