"""The table of finders. A new one is a class with `find`, and a row here."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from clsi.feedback.grammar.learners.finder import LearnerFinder
from clsi.feedback.grammar.learners.keyboard import KeyboardFinder
from clsi.feedback.grammar.measures import MeasureFinder
from clsi.feedback.grammar.natives.finder import SentenceFinder
from clsi.feedback.results import RawEdit
from clsi.feedback.slips.finder import SlipFinder
from clsi.feedback.spelling.finder import SpellingFinder
from clsi.feedback.text_batch import TextBatch
from clsi.files.essays.essay import Essay
from clsi.files.tables.pupils import Pupil
from clsi.wfst.confusions import Confusions
from clsi.wfst.transducer import Wfst


class Finder(Protocol):
    def find(self, batch: TextBatch) -> list[RawEdit]:
        """In any order. They may overlap those of other finders: the checker keeps the surer."""


class SecondOpinion(Finder, Protocol):
    """A second reader, which the user names. `clsi.reader` has it."""

    def brief(self, pupils: Iterable[Pupil | None], writers: str) -> None: ...
    def comment(self, essay: Essay) -> str: ...


class Remit(NamedTuple):
    """What a finder is made from."""

    wfst: Wfst
    confusions: Confusions | None
    floor: float  # the least confidence that is worth reporting
    writers: str
    reader: SecondOpinion | None

    @property
    def learners(self) -> bool:
        return self.writers == "learner"


# By the name that its edits carry as their `source`, unless they name another.
# A row gives None where its finder has nothing to do.
FINDERS: dict[str, Callable[[Remit], Finder | None]] = {
    "slips": lambda remit: None if remit.learners else SlipFinder(remit.wfst, remit.confusions, remit.floor),
    "spelling": lambda remit: (
        SpellingFinder(remit.wfst, remit.confusions, remit.floor) if remit.learners else None
    ),
    "grammar": lambda remit: LearnerFinder(remit.wfst, remit.floor) if remit.learners else None,
    "keyboard": lambda remit: KeyboardFinder() if remit.learners else None,
    "measures": lambda remit: MeasureFinder(),
    "rules": lambda remit: SentenceFinder(remit.floor),
    "reader": lambda remit: remit.reader,
}
# Nobody has measured how often these are right. So their edits are kept apart, and change no other finder's.
ADVISERS = {"reader"}
