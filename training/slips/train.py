"""Write the judge of pupils' slips.

python training/slips/train.py [--encoder | --report]

It writes base.npz or, with --encoder, encoder.npz. The encoder reads only the first fold, whose base odds
come from trees that are grown without it. --report only prints how such trees do on unseen essays.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path += [str(Path(__file__).parents[2] / folder) for folder in ("benchmarks", "training/spelling")]

import numpy as np
from boosting import grow
from edits import held_out_lm
from outcomes import Sample, sample
from pupils_texts import FOLDS, edited, labelled, with_slips

from clsi.encoders.characters import CharacterEncoder
from clsi.encoders.quantisation import Quantisation
from clsi.feedback import MIN_CONFIDENCE
from clsi.feedback.slips.cases import FAMILIES, Cases
from clsi.feedback.slips.characters import LikeCharacters
from clsi.feedback.slips.infill import DATA
from clsi.feedback.slips.judge import Judge, confidences, shipped_judge
from clsi.feedback.spelling.alike import shipped_alike
from clsi.feedback.spelling.trees import Trees
from clsi.storage.atomic import atomic_write
from clsi.text.batches import batches
from clsi.wfst.files import open_lm

# What a right change and a wrong one weigh, by family and by kind of text.
WEIGHTS = {
    "characters": {"labelled": (1, 1), "spoilt": (0.5, 0.3), "edited": (0, 1.5)},
    "words": {"labelled": (1, 1), "spoilt": (0.7, 0.25), "edited": (0, 1)},
    "places": {"labelled": (1, 1), "spoilt": (0.12, 0.06), "edited": (0, 1.5)},
    "marks": {"labelled": (1.2, 1), "spoilt": (0.25, 0.05), "edited": (0, 0.5)},
}
SIZES = {
    "characters": (220, 16, 30, 5),
    "words": (200, 14, 15, 2),
    "places": (160, 12, 30, 5),
    "marks": (250, 8, 40, 20),
}  # for `grow`
_WHOLE_WORD = 0.5  # of that: pupils seldom write one word for another, and rare words would be "mended"
_TAUGHT = 1.5  # likewise: teachers look first for the classic pairs, and for half a word
_OPTIONAL = 0.6  # likewise: where a comma would be better than a full stop, the full stop is seldom wrong
_SECOND_SIZE = 110, 6, 20, 3
_KINDS = ("taken", "put", "meant rank", "written rank", "classic", "cost")
_CAUTION = 0.65  # the encoder knows many places where a mark could stand, and need not
_ENCODED_ONE_IN = {"labelled": 1, "spoilt": 10, "edited": 10}  # of the first fold: the encoder is slow

Odds = list[dict[str, np.ndarray]]  # for each sample, by family


def samples(encoder: CharacterEncoder | None = None) -> Iterator[Sample]:
    """The labelled essays are read under both language models, and other texts under each in turn."""
    starter, large = (LikeCharacters(open_lm(path), shipped_alike()) for path in (None, held_out_lm()))
    essays = labelled()
    for texts in (essays, with_slips(essays), edited()):
        if encoder:
            texts = [text for text in texts if text.fold == 0][:: _ENCODED_ONE_IN[texts[0].kind]]
        for number, batch in enumerate(batches(texts, 20_000, lambda text: len(text.written))):
            both = batch[0].kind == "labelled" and not encoder
            for like in (starter, large) if both else [large if number % 3 == 2 else starter]:
                yield sample(like, batch, like is starter, encoder)


def weights(own: Sample, family: str) -> np.ndarray:
    """Most spoilt texts have slips of their own 的 still in them, which would count as right."""
    right, evidence = own.right[family], own.cases[family].evidence
    result = np.where(right, *WEIGHTS[family][own.kind]) * np.where(own.near[family] & ~right, 0.5, 1)
    if family == "characters" and own.kind == "spoilt":
        result *= np.where(right & (evidence["width"] > 1), _WHOLE_WORD, 1)
        result *= right | (evidence["written particle"] != 1) | (evidence["meant particle"] == 0)
        result *= np.where(right & (evidence["classic"] > 0), _TAUGHT, 1)
    if family == "words" and own.kind == "spoilt":
        result *= np.where(right & (evidence["taken"] == 0), _TAUGHT, 1)
    if family == "marks":
        changes = own.cases[family].changes
        result *= np.where(
            right & (own.copy.chars[changes.places] == ord("。")) & (changes.widths > 0), _OPTIONAL, 1
        )
    return result


def fit(material: list[Sample], family: str, without: int | None = None) -> dict[str, Any]:
    names = list(material[0].cases[family].evidence)
    if second := "base odds" in names:  # there is too little material for more than what the encoder adds
        names = [
            name for name in names if name in _KINDS or name not in shipped_judge(False).trees[family].names
        ]
    rows = np.vstack([np.column_stack([own.cases[family].evidence[n] for n in names]) for own in material])
    right = np.concatenate([own.right[family] for own in material])
    shares = np.concatenate([weights(own, family) * (own.folds(family) != without) for own in material])
    if second and family == "marks":
        shares[right] *= _CAUTION
    return grow(rows.astype(np.float32), right, shares, names, *(_SECOND_SIZE if second else SIZES[family]))


def with_base_odds(encoded: list[Sample], first: Judge) -> list[Sample]:
    for own in encoded:
        for family, odds in first.log_odds(own.cases).items():
            changes, evidence = own.cases[family]
            own.cases[family] = Cases(changes, evidence | {"base odds": odds})
    return encoded


def held_out_odds(material: list[Sample]) -> Odds:
    """Each fold's odds, from trees that are grown without it."""
    odds = [{family: np.zeros(len(own.right[family])) for family in FAMILIES} for own in material]
    for family in FAMILIES:
        for fold in range(FOLDS):
            trees = Trees(fit(material, family, fold))
            for own, found in zip(material, odds, strict=True):
                held = own.folds(family) == fold
                evidence = own.cases[family].evidence
                found[family][held] = trees.log_odds({name: evidence[name][held] for name in trees.names})
    return odds


def report(material: list[Sample], odds: Odds) -> None:
    print("| Texts | Family | Confidence from | Changes | Per 1,000 characters | At an error | Right |")
    for kind in ("labelled", "spoilt", "edited"):
        pairs = [(own, found) for own, found in zip(material, odds, strict=True) if own.kind == kind]
        chances = [confidences(own.copy, own.cases, found) for own, found in pairs]
        length = sum(len(own.copy.chars) for own, _ in pairs)
        for family in FAMILIES:
            near, right = (
                np.concatenate([getattr(o, n)[family] for o, _ in pairs]) for n in ("near", "right")
            )
            for least in (0.3, MIN_CONFIDENCE, 0.7):
                made = np.concatenate([own[family] for own in chances]) >= least
                count, shares = made.sum(), [own[made].sum() / max(made.sum(), 1) for own in (near, right)]
                cells = kind, family, least, count, *(f"{v:.2f}" for v in (1000 * count / length, *shares))
                print("", *cells, "", sep=" | ")


def save(material: list[Sample], name: str) -> None:
    arrays = {f"{family} {key}": array for family in FAMILIES for key, array in fit(material, family).items()}
    with atomic_write(DATA / name) as file:
        np.savez_compressed(file, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--encoder", action="store_true")
    parser.add_argument("--report", action="store_true")
    options = parser.parse_args()
    material = list(samples())
    if options.encoder:
        first = Judge({family: Trees(fit(material, family, without=0)) for family in FAMILIES})
        save(
            with_base_odds(list(samples(CharacterEncoder(quantisation=Quantisation()))), first), "encoder.npz"
        )
    elif options.report:
        report(material, held_out_odds(material))
    else:
        save(material, "base.npz")


if __name__ == "__main__":
    main()
