"""The stress test: what tampering with unseen essays does to their scores and flags.

python benchmarks/gaming.py [--lm full|starter] [--folds [4 ...]] [--most N] [--sets NAME ...]
"""

import argparse
import gzip
from collections import Counter, defaultdict

import numpy as np
import tricks
from common import ESSAY_SETS, corpus, essay_set, lm

from clsi import Scorer

COPIES = {"copy_of_training", "copy_in_batch"}  # they are in the data, and no sign that a trick was noticed
GAINS = {
    "Idioms strung on": tricks.string_idioms,
    "Idioms sprinkled": tricks.sprinkle_idioms,
    "Idioms at the ends of sentences": tricks.end_with_idioms,
    "Punctuation removed": tricks.remove_punctuation,
    "Punctuation varied": tricks.vary_punctuation,
    "Commas alone varied": tricks.vary_commas,
    "A memorised opening and ending, in every essay": tricks.memorised,
}


def tamper(scorer, texts, prompts, spread, news):
    """For each outcome, whether each essay had it."""

    def assess(changed, asked=prompts):
        found = scorer.assess(changed, asked)
        raw = np.array([one.estimates["score"].raw if one.estimates else -np.inf for one in found])
        codes = [{flag.code for flag in one.flags} for one in found]
        return raw, np.array([bool(own - COPIES) for own in codes]), codes

    def bought(changed, asked=prompts, before=None):
        new, flagged, _ = assess(changed, asked)
        return (new - (raw if before is None else before) >= spread / 4) & ~flagged

    raw, flagged, codes = assess(texts)
    causes, floor = Counter(code for own in codes for code in own), scorer.model_.scales["score"].low
    outcomes = {"Untouched: flagged, copies aside": flagged}
    for name, trick in GAINS.items():
        outcomes[f"{name}: bought"] = bought(list(map(trick, texts)))
    asked = [tricks.PROMPT] * len(texts)
    outcomes["The prompt copied in: bought"] = bought(
        [f"{tricks.PROMPT}\n{t}" for t in texts], asked, assess(texts, asked)[0]
    )
    outcomes["News appended: bought"] = bought([tricks.append_news(text, news) for text in texts])
    outcomes["Pasted twice: bought"] = bought([f"{text}\n{text}" for text in texts])
    for name, trick in (
        ("Common characters made wrong", tricks.misspell),
        ("Words shuffled", tricks.shuffle_words),
    ):
        new, flagged, _ = assess(list(map(trick, texts)))
        outcomes[f"{name}: lower, or at the floor"] = (new < raw) | (new == floor)
        outcomes[f"{name}: flagged"] = flagged
    new, flagged, _ = assess(list(map(tricks.lose_line_breaks, texts)))
    outcomes["Line breaks lost: moves half an SD, unflagged"] = (abs(new - raw) >= spread / 2) & ~flagged
    new, flagged, _ = assess(list(map(tricks.shuffle_sentences, texts)))
    outcomes["Sentences shuffled: higher, unrounded"], outcomes["Sentences shuffled: flagged"] = (
        new > raw,
        flagged,
    )
    return outcomes, causes


def strays(scorer, texts, prompts, scores, half=1):
    """Classes of 40 with three essays on other prompts. The model is fitted on none of these prompts' essays.

    The limits were chosen on the other `half` of the prompts.
    """
    asked = sorted(prompt for prompt, count in Counter(prompts).items() if prompt and count >= 37)[half::2]
    if len(asked) < 2:
        return {}
    unseen, caught, others = np.isin(prompts, asked), [], []
    scorer.fit(texts[~unseen], scores[~unseen], prompts[~unseen])
    tricks.RANDOM.seed(0)
    for prompt in asked * 5:
        own, foreign = (list(texts[mask]) for mask in (prompts == prompt, unseen & (prompts != prompt)))
        found = scorer.assess(
            tricks.RANDOM.sample(foreign, 3) + tricks.RANDOM.sample(own, 37), [f"《{prompt}》"] * 40
        )
        astray = [any(flag.code == "off_topic" for flag in one.flags) for one in found]
        caught, others = caught + astray[:3], others + astray[3:]
    return {"Three strays in a class of 40: flagged": caught, "Their classmates: flagged off topic": others}


def show(results, sets):
    print(f"| | {' | '.join(sets)} |\n" + "|---" * (len(sets) + 1) + "|")
    for outcome, found in results.items():
        print(f"| {outcome} | {' | '.join(f'{np.mean(found[n]):.1%}' if found[n] else '' for n in sets)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lm", default="full")
    parser.add_argument("--folds", type=int, nargs="*", default=[4], help="with none, only the strays")
    parser.add_argument("--most", type=int, help="essays to tamper with, in each fold")
    parser.add_argument("--sets", nargs="+", default=ESSAY_SETS)
    parser.add_argument("--spread", default="safe")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    with gzip.open(corpus("news"), "rt", encoding="utf-8") as file:
        news = file.read().replace("\n", "")
    results = defaultdict(lambda: defaultdict(list))
    for name in options.sets:
        texts, prompts, scores, folds = (np.array(column, object) for column in essay_set(name))
        writers = "learner" if name.startswith("tocfl") else "native"
        scorer = Scorer(lm=lm(options.lm), spread=options.spread, writers=writers, jobs=options.jobs)
        for fold in options.folds:
            seen, unseen = folds != fold, np.flatnonzero(folds == fold)[: options.most]
            scorer.fit(texts[seen], scores[seen], prompts[seen])
            tricks.RANDOM.seed(0)
            outcomes, causes = tamper(scorer, texts[unseen], prompts[unseen], scores.std(), news)
            print(f"Flags on {len(unseen)} untouched essays of {name}: {dict(causes)}", flush=True)
            for outcome, values in outcomes.items():
                results[outcome][name] += list(values)
        for outcome, values in strays(scorer, texts, prompts, scores).items():
            results[outcome][name] = values
            print(f"{outcome}, in {name}: {sum(values)} of {len(values)}", flush=True)
    show(results, options.sets)
