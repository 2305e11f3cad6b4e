"""The changes that are proposed in some texts, and whether each is right."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from pupils_texts import Text

from clsi.encoders.characters import CharacterEncoder
from clsi.feedback.slips.cases import Cases, gather
from clsi.feedback.slips.characters import LikeCharacters
from clsi.feedback.spelling.guards import survey, working_copy
from clsi.text.characters import as_text
from clsi.text.normalise import Normalised

_ENDS = str.maketrans("！；？", "。。。")


@dataclass
class Sample:
    """Some texts of one kind, under one language model."""

    texts: list[Text]
    copy: Normalised
    starter: bool
    cases: dict[str, Cases]
    right: dict[str, np.ndarray]
    near: dict[str, np.ndarray]  # whether each change touches an error, rightly or not

    @property
    def kind(self) -> str:
        return self.texts[0].kind

    def folds(self, family: str) -> np.ndarray:
        owners = np.searchsorted(self.copy.text_bounds, self.cases[family].changes.places, side="right") - 1
        return np.array([text.fold for text in self.texts])[owners]


def sample(
    like: LikeCharacters, texts: list[Text], starter: bool, encoder: CharacterEncoder | None
) -> Sample:
    copy = working_copy([text.written for text in texts])
    cases = gather(like, survey(like.wfst, copy), encoder and encoder.read(copy))
    errors = {}
    for text, (first, last) in zip(texts, pairwise(copy.text_bounds), strict=True):
        for error, fix in zip(
            text.errors, working_copy([e.suggested for e in text.errors]).strings(), strict=True
        ):
            start, end = (first + np.searchsorted(copy.offsets[first:last], error[:2])).tolist()
            for place in range(start - 1, end + 2):
                errors.setdefault(place, []).append((start, end, fix))
    string = as_text(copy.chars)
    outcomes = {
        family: np.array(
            [
                _outcome(string, place, place + width, changes.fix(index), errors.get(place, []))
                for index, (place, width) in enumerate(zip(changes.places, changes.widths, strict=True))
            ],
            bool,
        ).reshape(-1, 2)
        for family, (changes, _) in cases.items()
    }
    right, near = ({family: own[:, column] for family, own in outcomes.items()} for column in (0, 1))
    return Sample(texts, copy, starter, cases, right | {"places": near["places"]}, near)


def _outcome(string: str, start: int, end: int, fix: str, errors: list) -> tuple[bool, bool]:
    """Whether a change makes an error's fix, or its own part of that fix; and whether it touches one."""
    right = near = False
    for first, last, theirs in errors:
        low, high = min(start, first), max(end, last)
        ours, wanted = (
            string[low:start] + fix + string[end:high],
            string[low:first] + theirs + string[last:high],
        )
        part = len(theirs) == last - first and fix and end - start == len(fix)
        right |= ours.translate(_ENDS) == wanted.translate(_ENDS)
        right |= bool(part) and first <= start and theirs[start - first : end - first] == fix
        right |= start == end == first == last and {fix, theirs[:1]} <= set("，。：；！？")
        near |= min(end, last) - max(start, first) >= (start < end and first < last)
    return right, near or right
