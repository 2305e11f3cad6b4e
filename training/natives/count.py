"""Count how often each rule for native pupils is right and wrong, and write rules/counts.json.

python training/natives/count.py

- NaCGEC (NLPCC 2023), folds 2-5: a match is right if it finds a gold edit. The rules of learners.toml are
  counted on those folds of the TOCFL essays too.
- Pupils' essays (cedcc folds 3-5, acea, highschool): labels.csv says whether a teacher would agree with a
  match. The labels are model-labelled. Matches in cedcc that have none yet are printed, to be read.
- A fifth of the edited corpora: every match counts as wrong, weighted to the size of the pupils' essays.
  Quotes and last stops are not counted there, since the corpora are excerpts that cut sentences in two.
"""

import csv
import sys
import tomllib
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks"))

from common import rows
from edits import corpus_blocks, gold, measure

from clsi.feedback.grammar.natives.finder import COUNTS, REVERSED, UNPAIRED, faults
from clsi.feedback.grammar.natives.patterns import FOLDER, rules
from clsi.feedback.spelling.guards import working_copy

LABELS = Path(__file__).with_name("labels.csv")
CUT_SHORT = (UNPAIRED, REVERSED, "no-last-stop")
MOST_READ = 50  # matches of one rule


def matches(texts):
    """The index of the text, the rule, and the edit in that text's offsets."""
    copy = working_copy(texts)
    for rule, finding, _ in faults(copy, texts):
        start = int(copy.offsets[finding.start])
        end = int(copy.offsets[finding.end - 1]) + 1 if finding.end > finding.start else start
        index = int(copy.text_bounds.searchsorted(finding.start, side="right")) - 1
        yield index, rule, {"start": start, "end": end, "suggested": finding.suggested}


def in_sentences(name):
    sentences = [row for row in gold(name) if row["fold"] != 1]
    for index, rule, edit in matches([row["text"] for row in sentences]):
        text, references = sentences[index]["text"], sentences[index]["references"]
        yield rule, any(measure.finds(text, edit, wanted) for edits in references for wanted in edits)


def in_essays(essays):
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = {(r["essay"], int(r["start"]), r["rule"]): r["right"] == "1" for r in csv.DictReader(file)}
    names, seen = list(essays), Counter()
    for index, rule, edit in matches(list(essays.values())):
        text, start, end = essays[names[index]], edit["start"], edit["end"]
        seen[rule] += 1
        if (label := labels.get((names[index], start, rule))) is not None:
            yield rule, label
        elif seen[rule] <= MOST_READ and names[index].startswith("cedcc"):
            reach = 60 if rule == UNPAIRED else 22
            context = f"{text[max(start - reach, 0) : start]}[{text[start:end]}]{text[end : end + reach]}"
            print(f"{names[index]},{start},{rule}", "¶".join(context.split()))


def main():
    essays = {
        f"{name}-{row['id']}": row["text"]
        for name in ("cedcc", "acea", "highschool")
        for row in rows(f"essays/{name}")
        if name != "cedcc" or row["fold"] in "345"
    }
    edited = [text for _, number, text in corpus_blocks() if number % 5 == 1]
    weight = sum(map(len, essays.values())) / sum(map(len, edited))
    textbook = tomllib.loads((FOLDER / "learners.toml").read_text("utf-8"))
    learners = [one for name in ("tocfl-a2", "tocfl-b1") for one in in_sentences(name) if one[0] in textbook]
    verdicts = Counter([*in_sentences("nacgec"), *learners, *in_essays(essays)])
    alarms = Counter(rule for _, rule, _ in matches(edited) if rule not in CUT_SHORT)
    lines = [
        f'  "{name}": [{verdicts[name, True]}, {verdicts[name, False] + weight * alarms[name]:.1f}]'
        for name in sorted([UNPAIRED, REVERSED, *(rule.name for rule in rules())])
    ]
    COUNTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
