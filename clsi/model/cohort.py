"""A batch of essays beside each other and the training essays: who copies, and who shares a passage."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clsi.essays.features.signs import Signs
from clsi.essays.flags.passages import GIVEN, NOBODY, SOURCES, Passage, in_common, table_of
from clsi.essays.flags.tampering import IdiomStuffing
from clsi.messages import Message
from clsi.model.model import Model
from clsi.scales.batch import digests
from clsi.scales.results import Assessment, Influence, flag, reason


class Glance(NamedTuple):
    """What is kept of some essays between their two readings."""

    digests: np.ndarray
    lengths: np.ndarray
    sketches: np.ndarray
    entries: np.ndarray


def glance(model: Model, texts: list[str]) -> Glance:
    assert model.analyser
    given = model.analyser.normalise(texts)
    once = model.analyser.shingling.without_repeats(given)
    entries = model.passages.entries(given) if model.passages else np.zeros(0, np.uint64)
    return Glance(
        digests(once.strings()), np.diff(given.text_bounds), model.analyser.shingling.sketch(once), entries
    )


class Cohort:
    def __init__(
        self, model: Model, glances: list[Glance], names: Sequence[str], stock: Sequence[str]
    ) -> None:
        assert model.copies
        self.model, self.names, self.finder = model, names, model.passages
        own, self.lengths, sketches = (
            np.concatenate(column) for column in list(zip(*glances, strict=True))[:3]
        )
        self.shared = in_common(
            table_of([one.entries for one in glances], [len(one.digests) for one in glances])
        )
        self.selves = model.register.find(own, names) if model.register else np.full(len(own), NOBODY)
        if seen := np.count_nonzero(self.selves != NOBODY):
            logging.getLogger(__name__).info(Message("scores.seen", count=seen))
        self.originals, self.twins = model.copies.find(sketches, self.selves)
        if self.finder and stock:
            self.finder = replace(self.finder, stock=np.union1d(self.finder.stock, self.finder.given(stock)))

    def passages(self, texts: list[str], prompts: list[str], rows: np.ndarray) -> list[list[Passage]]:
        """Each essay's shared passages, and then its surplus idioms."""
        analyser = self.model.analyser
        if not self.finder or not analyser:
            return [[] for _ in texts]
        text = analyser.normalise(texts)
        shared = self.finder.find(text, prompts, self.shared, rows, self.selves[rows])
        if not analyser.drops_repeats:  # the paper's methods and their rivals score what is written
            return shared
        (signs,) = (group for group in analyser.groups if isinstance(group, Signs))
        surplus = self.model.norms[0][IdiomStuffing].surplus(text, signs.idiom_starts(text.chars))
        return [own + idioms for own, idioms in zip(shared, surplus, strict=True)]

    def uncounted(self, row: int, passages: list[Passage]) -> list[Passage]:
        """Those of an essay's passages that earn nothing. A training essay keeps its out-of-fold score."""
        assert self.model.analyser
        if not self.finder or not self.model.analyser.drops_repeats or self.selves[row] != NOBODY:
            return []
        if self._share(row, passages) >= self.finder.copy:
            return [passage for passage in passages if passage.source in GIVEN]
        return passages

    def tell(
        self, assessment: Assessment, row: int, passages: list[Passage], uncounted: Sequence[Passage]
    ) -> None:
        """Add the flags that depend on other essays."""
        copied = [
            (code, Passage(0, 0, 0, source, other))
            for code, source, other in (
                ("copy_of_training", "training", self.originals[row]),
                ("copy_in_batch", "batch", self.twins[row]),
            )
            if other != NOBODY
        ]
        for code, whole in copied:
            assessment.flags.append(flag(code, other=self._name(whole)))
            assessment.spans[code] = [passage[:2] for passage in passages if passage.source == whole.source]
        passages = [passage for passage in passages if passage.source in (GIVEN if copied else SOURCES)]
        share = self._share(row, passages)
        if self.finder and share >= max(
            self.finder.large, min(self.finder.fewest_flagged / max(self.lengths[row], 1), self.finder.copy)
        ):
            others = list(dict.fromkeys(map(self._name, passages)))
            assessment.flags.append(flag("shared_passage", share=share, others=others))
            assessment.spans["shared_passage"] = [passage[:2] for passage in passages]
        shared = [passage for passage in uncounted if passage.source in SOURCES]
        if shared and assessment.estimates:
            count, others = sum(one.size for one in shared), list(dict.fromkeys(map(self._name, shared)))
            assessment.influences.append(
                Influence(reason("shared_passage", count=count, others=others), None)
            )
        if len(uncounted) > len(shared) and assessment.estimates:
            assessment.influences.append(
                Influence(reason("surplus_idioms", count=len(uncounted) - len(shared)), None)
            )

    def _share(self, row: int, passages: list[Passage]) -> float:
        return sum(passage.size for passage in passages if passage.source in SOURCES) / max(
            self.lengths[row], 1
        )

    def _name(self, passage: Passage) -> Message:
        if passage.source == "batch":
            return Message(
                "sources.batch", name=(self.names and self.names[passage.owner]) or passage.owner + 1
            )
        if passage.source != "training":
            return Message(f"sources.{passage.source}")
        if self.model.register:
            return Message("sources.training", place=self.model.register.place(passage.owner))
        return Message("sources.some_training")
