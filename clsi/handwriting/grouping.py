"""Which pages make one essay: by their folder, their files' names, their number, or the names on the sheets.

Pages are joined only on such evidence. Where they look wrongly joined or parted, the essay gets a query.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise
from pathlib import PurePosixPath

from clsi.files.documents.bylines import is_name
from clsi.files.essays.essay import Essay
from clsi.files.pictures.records import Query
from clsi.files.rosters.matching import Directory
from clsi.files.tables.pupils import Pupil
from clsi.handwriting.composing import Leaf
from clsi.handwriting.signatures import signature
from clsi.messages import Message

MOST_PAGES = 8  # of one essay, unless --pages says more

_PAGE_NUMBER = re.compile(
    r"(?i)(?P<stem>.*?)[\s_.-]*(?:(?P<said>第?[\d一二三四五六七八]+[页頁张張]|(?<![a-z])p(?:age)?[\s_-]?\d+|[正反背]面)"
    r"|[(（]\d[)）]|(?<!\d)0?\d)"
)
_NUMERALS = {"正": 1, "反": 2, "背": 2} | {numeral: n for n, numeral in enumerate("一二三四五六七八", 1)}
_NOBODYS = re.compile(
    r"(?i)[班级級组組]$|^[初高][一二三]|作文|[师師]|^(?:img|image|dsc|scan|photo|pic|[扫掃图圖照微])?[\W_]*$"
)
_RANDOM = re.compile(r"(?i)(?=\d*[a-f])[a-f\d]{12}")  # as a chat program names pictures, in no order
_ENDS_SENTENCE = re.compile("[。！？”」…]$")


@dataclass
class Bundle:
    """The pages of one essay. `place` is that of the first of them, among all that was handed in."""

    place: int
    essay: Essay
    leaves: list[Leaf]
    queries: list[Query] = field(default_factory=list)

    def ask(self, kind: str, leaf: Leaf) -> None:
        self.queries.append(Query(kind, leaf.page.name))


class Grouper:
    def __init__(self, pupils: Sequence[Pupil], size: int | None) -> None:
        """`size` is the number of pages in each essay of a scanner's stack."""
        self._pupils, self._directory, self._size = pupils, Directory(pupils), size

    def essays(self, handed_in: Sequence[Bundle]) -> list[Bundle]:
        """From a bundle for each file or row."""
        found: list[Bundle] = []
        folders = defaultdict(list)
        for bundle in handed_in:
            if bundle.essay.cells:
                found.append(bundle)
            elif len(bundle.leaves) == 1:
                folders[PurePosixPath(bundle.essay.id).parent].append(bundle)
            else:
                found += self._stack(bundle)
        for folder, pictures in folders.items():
            siblings = [own for other, own in folders.items() if other.parent == folder.parent]
            found += self._folder(
                folder, pictures, len(siblings) > 2 and max(map(len, siblings)) <= (self._size or MOST_PAGES)
            )
        for bundle in found:
            names = [(leaf, name) for leaf in bundle.leaves if (name := self._signed(leaf))]
            if strange := [leaf for leaf, name in names if not _is_alike(name, names[0][1])]:
                bundle.ask("two_names", strange[0])
            elif not bundle.queries:
                _question(bundle)
        return sorted(found, key=lambda bundle: bundle.place)

    def signature(self, bundle: Bundle) -> str:
        names = (name.label for leaf in bundle.leaves if (name := self._signed(leaf)))
        return bundle.essay.heading or next(names, "")

    def _signed(self, leaf: Leaf) -> Pupil | None:
        return signature(leaf.reading, self._pupils)

    def _stack(self, stack: Bundle) -> list[Bundle]:
        """A PDF, a TIFF or a Word file: one essay, or a class's."""
        if self._size and len(stack.leaves) <= self._size:
            return [stack]
        pages = [Bundle(stack.place, stack.essay, [leaf]) for leaf in stack.leaves]
        names = [name for leaf in stack.leaves if (name := self._signed(leaf))]
        if self._size:
            parts = self._counted(pages)
        elif any(not _is_alike(name, names[0]) for name in names):
            parts = self._by_sheets(pages)
        else:
            if sum(not leaf.reading.is_blank for leaf in stack.leaves) > MOST_PAGES:
                stack.ask("many", stack.leaves[MOST_PAGES])
            return [stack]
        for number, part in enumerate(parts, 1):
            place = Message("files.essay", name=stack.essay.place, number=number)
            part.essay = replace(stack.essay, id=f"{stack.essay.id}#{number}", place=place)
        return parts

    def _folder(self, folder: PurePosixPath, pictures: list[Bundle], is_one_of_many: bool) -> list[Bundle]:
        named = defaultdict(list)
        for picture in pictures:
            named[_stem_and_page(picture)[0]].append(picture)
        owners = {owner for stem in named if not stem.isdecimal() and (owner := self._owner(stem))}
        is_pupils = self._owner(folder.name, False) or (is_one_of_many and not _NOBODYS.search(folder.name))
        if is_pupils and len(owners) <= 1 and len(pictures) <= max(MOST_PAGES, self._size or 0):
            if len(pictures) == 2 and all(
                _RANDOM.search(PurePosixPath(one.essay.id).name) for one in pictures
            ):
                pictures = sorted(pictures, key=lambda picture: not picture.leaves[0].has_title)
            return [_joined(pictures)]
        runs = {stem: own for stem, own in named.items() if _are_numbered_pages(own)}
        found, loose = [], []
        by_owner: dict[Pupil | str, list[Bundle]] = defaultdict(list)
        for stem, own in named.items():
            said = all(_stem_and_page(picture)[2] for picture in own[1:])
            by_pattern = len(runs) > 1 and not _NOBODYS.search(stem)
            owner = self._owner(stem) if stem in runs or not stem.isdecimal() or len(own) == 1 else None
            if owner and (stem in runs or not self._size or not stem.isdecimal()):
                by_owner[owner] += sorted(own, key=lambda picture: _stem_and_page(picture)[1])
            elif stem in runs and (by_pattern or (said and not self._size)):
                found.append(_joined(sorted(own, key=lambda picture: _stem_and_page(picture)[1])))
            else:
                loose += own
        for owner, own in by_owner.items():
            found.append(bundle := _joined(own))
            if isinstance(owner, Pupil) and len(own) > 1:  # 3-1.jpg by itself might be pupil 1's
                bundle.essay = (
                    replace(bundle.essay, pupil=owner) if not self.signature(bundle) else bundle.essay
                )
        loose.sort(key=lambda picture: picture.place)
        return found + (self._counted(loose) if self._size else self._by_sheets(loose))

    def _owner(self, name: str, by_number: bool = True) -> Pupil | str | None:
        """The pupil whom a file or a folder is named for. With no roster, what looks like a name will do."""
        if self._pupils:
            found = self._directory.in_path(f"{name}.jpg" if by_number else f"{name}/_.jpg")
            return found[0] if len(found) == 1 else None
        words = [word for word in re.findall("[一-鿿]+", name) if is_name(word) and not _NOBODYS.search(word)]
        return " ".join([*re.findall(r"^\d{1,12}(?=\D)", name), *words]) if words else None

    def _counted(self, pages: list[Bundle]) -> list[Bundle]:
        """A page too many or too few would put every later essay out of step."""
        size = self._size or 1
        parts = [_joined(pages[start : start + size]) for start in range(0, len(pages), size)]
        for part in parts if len(pages) % size else ():
            part.ask("uneven", pages[-1].leaves[0])
        return parts

    def _by_sheets(self, pages: list[Bundle]) -> list[Bundle]:
        """A page with a name is that pupil's, and so are those after it until a name or a title."""
        parts: list[Bundle] = []
        signed: list[tuple[Pupil, Bundle]] = []
        current = None
        for page in pages:
            leaf = page.leaves[0]
            if name := self._signed(leaf):
                near = signed if self._pupils else signed[-1:]
                current = next((part for other, part in near if self._is_same(name, other)), page)
                signed.append((name, current))
            elif (
                (current and not _in_series(current.leaves[-1], leaf))
                or leaf.has_title
                or not leaf.page.jpeg
                or not (leaf.reading.lines or leaf.reading.is_blank)
            ):
                current = None
            elif current and leaf.reading.lines and not _runs_on(current.leaves[-1], leaf):
                current.ask("unnamed", leaf)
            if current and current is not page:
                current.leaves.append(leaf)
            else:
                parts.append(page)
        fullest = max((len(page.leaves[0].reading.lines) for page in pages), default=0)
        for before, part in pairwise(parts):
            last, first = before.leaves[-1], part.leaves[0]
            is_bare = not first.has_title and not (
                self._signed(first) and any(map(self._signed, before.leaves))
            )
            ran_out = last.has_title and first.reading.lines and len(last.reading.lines) >= 0.9 * fullest
            if is_bare and _in_series(last, first) and (ran_out or _runs_on(last, first)):
                before.ask("continued", first)
                part.ask("continues", last)
        return parts

    def _is_same(self, name: Pupil, other: Pupil) -> bool:
        if not self._pupils:
            return name.name == other.name and _is_alike(name, other)
        found = self._directory.same_as(name)
        return len(found) == 1 and found == self._directory.same_as(other)


def _question(bundle: Bundle) -> None:
    """Whether its pages are one essay, each once, from its beginning."""
    written = [leaf for leaf in bundle.leaves if leaf.reading.lines]
    titled = [leaf for leaf in written if leaf.has_title]
    if again := [leaf for before, leaf in combinations(written, 2) if _is_repeat(before, leaf)]:
        bundle.ask("twice", again[0])
    elif titled[1:]:
        bundle.ask("two_titles", titled[1])
    elif titled and titled[0] is not written[0]:
        bundle.ask("late_title", titled[0])


def _is_repeat(before: Leaf, leaf: Leaf) -> bool:
    texts = ("".join(line.text for line in one.reading.lines) for one in (before, leaf))
    earlier, later = (set(pairwise(text)) for text in texts)
    return len(earlier & later) > 0.6 * max(len(earlier), len(later), 20)


def _is_alike(name: Pupil, other: Pupil) -> bool:
    """Whether two signatures may be one, misread."""
    if name.number and other.number and name.number != other.number:
        return False
    return not (name.name and other.name) or len(set(name.name) & set(other.name)) >= 2


def _in_series(before: Leaf, leaf: Leaf) -> bool:
    """Whether a camera or a scanner has named them."""
    return len({re.sub(r"(?i)[a-f\d]{12,}|\d+", "", one.page.name) for one in (before, leaf)}) == 1


def _runs_on(before: Leaf, leaf: Leaf) -> bool:
    """Whether a sentence or a paragraph goes over from one page to the other."""
    if not before.reading.lines or not leaf.reading.lines:
        return False
    last, first = before.reading.lines[-1], leaf.reading.lines[0]
    return first.margins.indent < 1 and (last.margins.shortfall < 2 or not _ENDS_SENTENCE.search(last.text))


def _stem_and_page(picture: Bundle) -> tuple[str, int, bool]:
    """张伟, 2 and False for 张伟_2.jpg. The last is whether the name says that its number is a page's."""
    name = PurePosixPath(picture.essay.id).stem
    found = _PAGE_NUMBER.fullmatch(name)
    if not found or not (found["stem"] or found["said"]):
        return name, 0, False
    digits = re.findall(r"\d+|[一二三四五六七八正反背]", name[found.end("stem") :])[0]
    return found["stem"], _NUMERALS.get(digits) or int(digits), bool(found["said"])


def _are_numbered_pages(pictures: Sequence[Bundle]) -> bool:
    """1, 2, 3; or, as Windows names them, none and then 2, 3."""
    first, *others = sorted(_stem_and_page(picture)[1] for picture in pictures)
    starts = (1, 2) if first == 0 else (2,) if first == 1 else ()
    return 0 < len(others) < MOST_PAGES and any(others == list(range(n, n + len(others))) for n in starts)


def _joined(parts: Sequence[Bundle]) -> Bundle:
    leaves = [leaf for part in parts for leaf in part.leaves]
    return Bundle(min(part.place for part in parts), parts[0].essay, leaves)
