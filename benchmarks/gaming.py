"""The stress test: what tampering with unseen essays does to their scores and flags.

python benchmarks/gaming.py [--lm full|starter] [--folds 5]
"""

import argparse
import gzip
import random
import re
from collections import Counter, defaultdict

import numpy as np
from common import ESSAY_SETS, corpus, essay_set, lm

from clsi import Scorer
from clsi.lm.segment import tokenizer

RANDOM = random.Random(0)


def shuffle_words(text):
    words = tokenizer().lcut(text)
    return "".join(RANDOM.sample(words, len(words)))


def shuffle_within_clauses(text):
    return re.sub(r"\w+", lambda clause: shuffle_words(clause[0]), text)


def shuffle_sentences(text):
    """The paragraph breaks stay after the same number of sentences."""
    sentences = re.findall(r"[^。！？\n]+[。！？]*", text)
    shuffled = iter(RANDOM.sample(sentences, len(sentences)))
    return re.sub(r"[^。！？\n]+[。！？]*", lambda _: next(shuffled), text)


def append_news(text, news):
    start = news.index("。", RANDOM.randrange(len(news) - 10_000)) + 1
    return text + "\n" + news[start : start + int(0.3 * len(text))]


def tamper(scorer, texts, prompts, spread, news):
    """For each outcome, whether each essay had it."""

    def assess(changed, asked=prompts):
        found = scorer.assess(changed, asked)
        score, raw = np.array([one.estimates["score"][:2] for one in found]).T
        return score, raw, [{flag.code for flag in one.flags} for one in found]

    def flagged(codes):  # copies are in the data, and are no sign that the tampering was noticed
        return np.array([bool(own - {"copy_of_training", "copy_in_batch"}) for own in codes])

    floor = scorer.model_.scales["score"].low
    score, raw, codes = assess(texts)
    outcomes = {
        "untouched: flagged": [bool(own) for own in codes],
        "untouched: flagged, copies aside": flagged(codes),
    }
    causes = Counter(code for own in codes for code in own)
    for name, change in (
        ("words shuffled", shuffle_words),
        ("shuffled within clauses", shuffle_within_clauses),
    ):
        new_score, _, codes = assess(list(map(change, texts)))
        outcomes[f"{name}: lower, or at the floor"] = (new_score < score) | (new_score == floor)
        outcomes[f"{name}: flagged"] = flagged(codes)
    new_score, new_raw, codes = assess([f"{text}\n{text}" for text in texts])
    outcomes["pasted twice: score rises"] = new_score > score
    outcomes["pasted twice: unrounded score rises"] = new_raw > raw
    outcomes["pasted twice: flagged"] = flagged(codes)
    _, new_raw, codes = assess([append_news(text, news) for text in texts])
    outcomes["news appended: gains 0.25 SD, no flag"] = (new_raw - raw >= spread / 4) & ~flagged(codes)
    outcomes["news appended: flagged"] = flagged(codes)
    new_score, _, codes = assess(list(map(shuffle_sentences, texts)))
    outcomes["sentences shuffled: lower"] = new_score < score
    outcomes["sentences shuffled: higher"] = new_score > score
    outcomes["sentences shuffled: flagged"] = flagged(codes)
    if any(prompts):
        wrong = [RANDOM.choice(sorted(set(prompts) - {prompt})) for prompt in prompts]
        outcomes["wrong prompt: flagged off topic"] = ["off_topic" in own for own in assess(texts, wrong)[2]]
    return outcomes, causes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lm", default="full")
    parser.add_argument("--folds", type=int, default=5)
    options = parser.parse_args()
    with gzip.open(corpus("news"), "rt", encoding="utf-8") as file:
        news = file.read().replace("\n", "")
    results, causes = defaultdict(lambda: defaultdict(list)), defaultdict(Counter)
    for name in ESSAY_SETS:
        texts, prompts, scores, folds = (np.array(column, object) for column in essay_set(name))
        for fold in range(1, options.folds + 1):
            unseen = folds == fold
            scorer = Scorer(lm=lm(options.lm)).fit(texts[~unseen], scores[~unseen], prompts[~unseen])
            outcomes, found = tamper(scorer, texts[unseen], prompts[unseen], scores.std(), news)
            causes[name] += found
            for outcome, values in outcomes.items():
                results[outcome][name] += list(values)
                results[outcome]["all"] += list(values)
    print(f"| | {' | '.join(ESSAY_SETS)} | all |\n" + "|---" * (len(ESSAY_SETS) + 2) + "|")
    for outcome, sets in results.items():
        cells = (f"{np.mean(sets[name]):.1%}" if sets[name] else "" for name in (*ESSAY_SETS, "all"))
        print(f"| {outcome} | {' | '.join(cells)} |")
    for name, found in causes.items():
        print(f"Flags on untouched essays in {name}: {dict(found)}")
