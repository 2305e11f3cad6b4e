"""A second draft beside the first: what changed, and what became of each error."""

from bisect import bisect_left
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from clsi.marking.findings import Finding
from clsi.text.spans import Span

_CONTEXT = 3  # characters on each side by which a place is known again
_MISREAD = 3  # characters; a longer difference is the pupil's, though some of it was read unsurely
_LONGEST = 20_000  # characters; longer drafts take too long to align


class Revision(NamedTuple):
    """`mended`, `rewritten` and `remaining` are the first draft's corrections; the others, the second's."""

    first_text: str
    first_mark: float | None
    removed: list[Span]  # of the first draft
    added: list[Span]  # of the second
    mended: list[Finding]  # exactly as was suggested
    rewritten: list[Finding]  # the passage is changed or gone, which need not have mended it
    remaining: list[Finding]
    overlooked: list[Finding]  # the first draft had these words too, with no correction
    new: list[Finding]


class _Alignment:
    """Where the places of one text are in another. White space does not count."""

    def __init__(self, text: str, other: str) -> None:
        self.offsets, self.other_offsets = (
            [offset for offset, char in enumerate(one) if not char.isspace()] for one in (text, other)
        )
        self.text, self.other = "".join(text.split()), "".join(other.split())
        matcher = SequenceMatcher(None, self.text, self.other, max(len(text), len(other)) > _LONGEST)
        # A character or two in common amid a rewritten passage is chance.
        self.blocks = [block for block in matcher.get_matching_blocks() if block.size > 1]

    def fate_of(self, found: Finding) -> tuple[str, int]:
        """Whether it is remaining, mended or rewritten in the other text, and at which place there."""
        start, end = self.places(found)
        fates = {"remaining": self.text[start:end], "mended": found.suggested}
        for reach in (_CONTEXT, 1):
            for fate, words in fates.items():
                if (
                    words is not None
                    and (place := self._find(start, end, "".join(words.split()), reach)) >= 0
                ):
                    return fate, place
        return "rewritten", -1

    def places(self, found: Finding | Span) -> tuple[int, int]:
        return bisect_left(self.offsets, found.start), bisect_left(self.offsets, found.end)

    def places_in(self, spans: Sequence[Span]) -> set[int]:
        return {place for span in spans for place in range(*self.places(span))}

    def _find(self, start: int, end: int, words: str, reach: int) -> int:
        """Where `words` stand in the other text, amid what surrounds these places in this one."""
        before, after = self.text[max(start - reach, 0) : start], self.text[end : end + reach]
        wanted = before + words + after
        tries = [b + start - len(before) - a for a, b, size in self.blocks if a <= start <= a + size]
        tries += [b + end - a - len(before + words) for a, b, size in self.blocks if a <= end <= a + size]
        # A passage that was moved is not aligned. It is known again if its words are found nowhere else.
        if (
            reach > 1
            and self.other.count(wanted) == 1
            and self.text.count(wanted) == (words == self.text[start:end])
        ):
            tries.append(self.other.find(wanted))
        for place in tries:
            at_same_ends = (before or not place) and (after or place + len(wanted) == len(self.other))
            if place >= 0 and self.other.startswith(wanted, place) and at_same_ends:
                return place + len(before)
        return -1

    def changes(self, unsure: set[int], other_unsure: set[int]) -> tuple[list[Span], list[Span]]:
        """Not a small one at or beside an unsure place, which may be only our misreading."""
        removed, added, reached = [], [], (0, 0)
        for a, b, size in [*self.blocks, (len(self.text), len(self.other), 0)]:
            is_real = max(a - reached[0], b - reached[1]) > _MISREAD or (
                unsure.isdisjoint(range(reached[0] - 1, a + 1))
                and other_unsure.isdisjoint(range(reached[1] - 1, b + 1))
            )
            if is_real and a > reached[0]:
                removed.append(Span(self.offsets[reached[0]], self.offsets[a - 1] + 1))
            if is_real and b > reached[1]:
                added.append(Span(self.other_offsets[reached[1]], self.other_offsets[b - 1] + 1))
            reached = a + size, b + size
        return removed, added


def revision_of(
    first_text: str,
    first_mark: float | None,
    first: Sequence[Finding],
    text: str,
    findings: Sequence[Finding],
    first_unsure: Sequence[Span] = (),
    unsure: Sequence[Span] = (),
    rejected: Sequence[Finding] = (),
) -> Revision:
    """`first` are the corrections that the pupil was given, and `findings` those of the second draft.

    Nothing is said of a correction whose place in the second draft was read unsurely, or at which
    she has now `rejected` one.
    """
    forward, back = _Alignment(first_text, text), _Alignment(text, first_text)
    doubtful = back.places_in(unsure)
    changes = forward.changes(forward.places_in(first_unsure), doubtful)
    revision = Revision(first_text, first_mark, *changes, [], [], [], [], [])
    still_there, withdrawn = [], list(map(back.places, rejected))
    for one in first:
        fate, place = forward.fate_of(one)
        start, end = forward.places(one)
        if fate == "remaining" and (place, place + end - start) in withdrawn:
            continue
        if place < 0 or doubtful.isdisjoint(range(place, place + max(end - start, 1))):
            getattr(revision, fate).append(one)
        if fate == "remaining":
            still_there.append((place, place + end - start))
    for one in findings:
        start, end = back.places(one)
        if (start, end) not in still_there and not any(a < end and start < b for a, b in still_there):
            (revision.overlooked if back.fate_of(one)[0] == "remaining" else revision.new).append(one)
    return revision
