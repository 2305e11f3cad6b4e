"""Where a table's header is, which may have two rows, and what its columns are called."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from clsi.files.cells import is_number
from clsi.files.grids import Merge
from clsi.files.headings import is_heading

_LONGEST_SUBHEADING = 30


class Line(NamedTuple):
    """`number` is the one that a spreadsheet shows beside the row."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    @property
    def headings(self) -> int:
        return sum(map(is_heading, set(self.cells)))

    def at(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


class Header(NamedTuple):
    """`groups` has, for a column under two headings, the upper one."""

    lines: list[Line]
    names: list[str]
    groups: dict[str, str]


def main_line(sample: list[Line]) -> Line:
    """The row with most known headings, or else the first that is too full to be a title."""
    best = max(sample, key=lambda line: line.headings)
    widest = max(line.filled for line in sample)
    if best.headings >= min(2, widest) or (best.headings and best is sample[0]):
        return best
    return next(line for line in sample if 2 * line.filled > widest)


def find_header(sample: list[Line], merges: Sequence[Merge] = ()) -> Header:
    top = main_line(sample)
    index = sample.index(top)
    if index and _has_upper_row(sample[index - 1], top, sample[index + 1 :]):
        return _two_rows(sample[index - 1], top)
    if sample[index + 1 :] and _has_lower_row(top, sample[index + 1], sample[index + 2 :], merges):
        return _two_rows(top, sample[index + 1])
    headings = [cell.strip() for cell in top.cells]
    for first_row, left, _, right in merges:
        if first_row + 1 == top.number:  # a heading merged across belongs to each column that holds anything
            for column in range(left + 1, min(right + 1, len(headings))):
                if any(line.at(column) for line in sample[index + 1 :]):
                    headings[column] = headings[left]
    return Header([top], _names(headings), {})


def _has_upper_row(upper: Line, lower: Line, body: list[Line]) -> bool:
    """A title or a note above the header adds nothing to it. An upper row names what the lower does not."""
    if upper.number + 1 != lower.number or (upper.filled < 2 and not upper.headings):
        return False
    headings = [cell.strip() for cell in lower.cells if cell.strip()]
    return len(set(headings)) < len(headings) or any(
        upper.at(column)
        and lower.at(column) in ("", upper.at(column))
        and any(line.at(column) for line in body)
        for column in range(len(upper.cells))
    )


def _has_lower_row(upper: Line, lower: Line, body: list[Line], merges: Sequence[Merge]) -> bool:
    own = [column for column in range(len(lower.cells)) if lower.at(column) not in ("", upper.at(column))]
    if upper.number + 1 != lower.number or not own:
        return False
    if any(merge.top + 1 == upper.number <= merge.bottom for merge in merges):
        return True
    if any(len(lower.at(column)) > _LONGEST_SUBHEADING or is_number(lower.at(column)) for column in own):
        return False
    known = sum(is_heading(lower.at(column)) for column in own)
    if known >= 2 and 2 * known > lower.filled:  # the same headings in another language
        return True
    spanned = any(
        0 < column < len(upper.cells) and upper.at(column) in ("", upper.at(column - 1)) for column in own
    )
    over_numbers = any(is_number(line.at(column)) for column in own for line in body)
    return spanned and len(own) < len(upper.cells) and (known > 0 or (over_numbers and 0 not in own))


def _two_rows(upper: Line, lower: Line) -> Header:
    """A column is called by its lower heading, with the upper in brackets if two would be called alike."""
    width = max(len(upper.cells), len(lower.cells))
    if upper.filled == lower.filled == len(set(upper.cells)) == len(set(lower.cells)) == width:
        upper, lower = sorted((lower, upper), key=lambda line: line.headings)  # each row is a whole header
    own, above = [lower.at(column) or upper.at(column) for column in range(width)], [upper.at(0)]
    for column in range(1, width):
        above.append(upper.at(column) or (above[-1] if lower.at(column) and lower.at(column - 1) else ""))
    counts = Counter(own)
    names = _names(
        [
            f"{name} ({group})" if counts[name] > 1 and group not in ("", name) else name
            for name, group in zip(own, above, strict=True)
        ]
    )
    groups = {name: group for name, group in zip(names, above, strict=True) if group not in ("", name)}
    return Header(sorted((upper, lower)), names, groups)


def _names(headings: list[str]) -> list[str]:
    """These are keys of the output too, and so are the same in every language."""
    names: dict[str, None] = {}
    for number, heading in enumerate(headings, 1):
        name = heading = heading or f"column {number}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{heading} ({copy})"
        names[name] = None
    return list(names)
