"""Texts whose errors are known, for the judge: labelled essays, spoilt ones, and edited text with none."""

import csv
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from common import rows
from edits import corpus_blocks
from slipping import Slip, applied, spoilt

FOLDS = 3
SPARE = 10  # one native essay in so many is kept from the infill network


class Text(NamedTuple):
    kind: str  # labelled, spoilt or edited
    fold: int
    written: str
    errors: list[Slip]


def labelled() -> list[Text]:
    """Essays of cedcc's folds 3 to 5. Their errors are model-labelled."""
    errors = defaultdict(list)
    with Path(__file__).with_name("labels.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            errors[row["id"]].append(Slip(int(row["start"]), int(row["end"]), row["suggested"]))
    essays = {row["id"]: row["text"] for row in rows("essays/cedcc") if row["fold"] in "345"}
    return [Text("labelled", n % FOLDS, essays[name], own) for n, (name, own) in enumerate(errors.items())]


def with_slips(essays: list[Text]) -> list[Text]:
    """The labelled essays put right, and other writing that the network never read, with slips put in."""
    chance = random.Random(0)
    others = [row["text"] for name in ("acea", "highschool") for row in rows(f"essays/{name}")][::SPARE]
    others += [row["text"] for row in rows("rhetoric/similes-dev")]
    clean = [(one.fold, applied(one.written, one.errors)) for one in essays]
    clean += [(number % FOLDS, text) for number, text in enumerate(others)]
    return [Text("spoilt", fold, *spoilt(text, chance)) for fold, text in clean]


def edited() -> list[Text]:
    """The blocks of the corpora that no weights have seen, and that no figure is reported on."""
    blocks = [(name, text) for name, number, text in corpus_blocks() if number % 50 == 25]
    news = [text for name, text in blocks if name == "news"]
    texts = news[::3] + [text for name, text in blocks if name != "news"]
    return [Text("edited", number % FOLDS, text, []) for number, text in enumerate(texts)]
