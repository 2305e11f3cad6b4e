"""A batch of essays beside each other and the training essays: who copies, and who shares a passage."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clsi.essays.analysis import Analyser
from clsi.essays.flags.copies import CopyFinder
from clsi.essays.flags.owners import NOBODY, Owners, table_of
from clsi.essays.flags.passages import GIVEN, SOURCES, Others, Passage, PassageFinder
from clsi.messages import Message, render, translated
from clsi.model.register import Register
from clsi.scales.batch import digests
from clsi.scales.results import Assessment, Influence, Note, flag, reason
from clsi.text.normalise import Normalised

_MOST_NAMED = 3
_MOST_DRAFTS = 3  # in one batch. An id that more essays have is no pupil's

Origin = tuple[str, int]  # a source, and which of its essays


class Glance(NamedTuple):
    """What is kept of some essays between their two readings."""

    digests: np.ndarray
    lengths: np.ndarray
    sketches: np.ndarray
    entries: np.ndarray


def glance(analyser: Analyser, finder: PassageFinder | None, texts: Sequence[str]) -> Glance:
    given = analyser.normalise(texts)
    once = analyser.shingling.without_repeats(given)
    return Glance(
        digests=digests(once.strings()),
        lengths=np.diff(given.text_bounds),
        sketches=analyser.shingling.sketch(once),
        entries=finder.entries(given) if finder else np.zeros(0, np.uint64),
    )


class Cohort:
    def __init__(
        self,
        glances: list[Glance],
        names: Sequence[str],
        copies: CopyFinder,
        finder: PassageFinder | None,
        register: Register | None = None,
        stock: Sequence[str] = (),
        labels: Sequence[str] = (),
        apart: bool = False,
    ) -> None:
        """With `apart`, the essays are set beside the training essays, but not beside each other."""
        self.ids, self.names, self.finder, self.register = names, labels or names, finder, register
        self.uses = Counter(self.names)
        self.named: dict[Origin, Note] = {}
        self.lengths = np.concatenate([one.lengths for one in glances]).clip(1).tolist()
        own = np.concatenate([one.digests for one in glances])
        self.selves = register.find(own, self._known_as) if register else np.full(len(own), NOBODY)
        if seen := np.count_nonzero(self.selves != NOBODY):
            logging.getLogger(__name__).info(Message("scores.seen", count=seen))
        self.originals, self.twins = copies.find(np.vstack([one.sketches for one in glances]), self.selves)
        if apart:
            self.twins[:], glances = NOBODY, []
        for source, others in (("training", self.originals), ("batch", self.twins)):
            for row in np.flatnonzero(others != NOBODY).tolist():
                if self._is_own_draft(source, row, others[row]):
                    others[row] = NOBODY
        if finder:
            batch = table_of([one.entries for one in glances], [len(one.digests) for one in glances])
            self.others = Others(
                stock=Owners(np.union1d(finder.stock, finder.given(stock)) if stock else finder.stock),
                batch=Owners(batch, shared_only=True),
                training=finder.training_owners,
                is_own_draft=self._is_own_draft,
            )

    def passages(self, text: Normalised, prompts: Sequence[str], rows: np.ndarray) -> list[list[Passage]]:
        if not self.finder:
            return [[] for _ in rows]
        return self.finder.find(text, prompts, self.others, rows, self.selves[rows])

    def _known_as(self, row: int) -> set[str]:
        """An essay's id, and the number and name in its label. None, if it has only an ordinal."""
        return {self.ids[row], *self.names[row].split(" ", 1)} - {""} if self.ids and self.ids[row] else set()

    def _is_own_draft(self, source: str, row: int, owner: int) -> bool:
        """To revise one's own essay is not to copy."""
        if not (names := self._known_as(row)):
            return False
        if source == "batch":
            return self.names[row] == self.names[owner] and self.uses[self.names[row]] <= _MOST_DRAFTS
        return self.register is not None and self.register.is_by(owner, names)

    def uncounted(self, row: int, passages: list[Passage]) -> list[Passage]:
        """Those of an essay's passages that earn nothing. A training essay keeps its out-of-fold score."""
        if not passages or not self.finder or self.selves[row] != NOBODY:
            return []
        if self._share(row, passages) >= self.finder.copy:
            return [passage for passage in passages if passage.source in GIVEN]
        return passages

    def flag(self, assessment: Assessment, row: int, passages: list[Passage]) -> None:
        """Add the flags that depend on other essays."""
        shown: tuple[str, ...] = SOURCES
        for code, source, other in (
            ("copy_of_training", "training", self.originals[row]),
            ("copy_in_batch", "batch", self.twins[row]),
        ):
            if other != NOBODY:
                assessment.flags.append(self._note("flags", code, "other", [(source, int(other))]))
                assessment.spans[code] = [passage[:2] for passage in passages if passage.source == source]
                shown = GIVEN
        passages = [passage for passage in passages if passage.source in shown]
        if not passages or not self.finder:
            return
        share, finder = self._share(row, passages), self.finder
        if share >= max(finder.large, min(finder.fewest_flagged / self.lengths[row], finder.copy)):
            assessment.flags.append(
                self._note("flags", "shared_passage", "others", _origins(passages), share=min(share, 1))
            )
            assessment.spans["shared_passage"] = [passage[:2] for passage in passages]

    def recount(self, assessment: Assessment, length: int) -> None:
        """Where passages earned nothing, a flag's `length` is not that of the essay as shown: say so."""
        wordings = {"too_short": "little_own", "empty": "nothing_own"}
        assessment.flags = [
            flag(note.code, wordings[note.code], length=length) if note.code in wordings else note
            for note in assessment.flags
        ]

    def explain(self, assessment: Assessment, uncounted: Sequence[Passage]) -> None:
        """Add what earned nothing to the reasons."""
        lines = []
        if shared := [passage for passage in uncounted if passage.source in SOURCES]:
            count = sum(one.size for one in shared)
            lines.append(self._note("reasons", "shared_passage", "others", _origins(shared), count=count))
        for code, count in Counter(one.source for one in uncounted if one.source not in SOURCES).items():
            lines.append(reason(code, count=count))
        if lines:
            others = [line for line in assessment.influences if line.note.code != "none"]
            assessment.influences = others + [Influence(note, None) for note in lines]

    def _share(self, row: int, passages: list[Passage]) -> float:
        return sum(passage.size for passage in passages if passage.source in SOURCES) / self.lengths[row]

    def _note(self, table: str, code: str, slot: str, origins: list[Origin], **parameters: float) -> Note:
        """With the first few of `origins` named in `slot`. Many essays may name one, so names are kept."""
        for origin in origins[:_MOST_NAMED]:
            if origin not in self.named:
                self.named[origin] = Note.of(origin[0], self._name(*origin))

        def sentence(lang: str) -> str:
            names = translated([self.named[origin].to(lang) for origin in origins[:_MOST_NAMED]], lang)
            if len(origins) > _MOST_NAMED:
                names = render(lang, "sources.more", {"names": names})
            return render(lang, f"{table}.{code}", parameters | {slot: names})

        return Note(code, sentence("en"), sentence("zh"))

    def _name(self, source: str, owner: int) -> Message:
        if source == "batch":
            return Message("sources.batch", name=(self.names and self.names[owner]) or owner + 1)
        if source != "training":
            return Message(f"sources.{source}")
        if self.register:
            return Message("sources.training", place=self.register.place(owner))
        return Message("sources.some_training")


def _origins(passages: list[Passage]) -> list[Origin]:
    """Those that most was taken from come first."""
    sizes: dict[Origin, int] = {}
    for *_, size, source, owner in passages:
        sizes[source, owner] = sizes.get((source, owner), 0) + size
    return sorted(sizes, key=sizes.__getitem__, reverse=True)
