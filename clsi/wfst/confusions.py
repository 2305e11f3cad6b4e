"""The confusing-character table: what a written character may have been meant as, and at what cost."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.files.documents.reading import read_text
from clsi.messages import Message
from clsi.storage.records import stored
from clsi.text.characters import HAN, as_text, code_points, fold
from clsi.text.traditional import simplify
from clsi.wfst.alphabet import Alphabet

_PACKAGE = Path(__file__).parents[1]
# Inside the package in a wheel, and beside it in a checkout.
TABLES = (_PACKAGE if (_PACKAGE / "confusion_tables").is_dir() else _PACKAGE.parent) / "confusion_tables"
DEFAULT_COST = 3.0  # for a table that gives none: one slip in a thousand

_GROUP = re.compile(r"(\d+(?:\.\d+)?):([^\s\d:]+)")
_COSTED_LINE = re.compile(rf"(\S)((?:\s+{_GROUP.pattern})+)")
_SEPARATORS = re.compile(r"[\s,，、;；:：]")
_LONGEST_LINE = 500


class Substitutes(NamedTuple):
    """`Confusions` in one LM's alphabet. A last entry, for EMPTY, changes nothing and costs nothing."""

    bounds: np.ndarray
    meant: np.ndarray
    costs: np.ndarray
    letters: np.ndarray  # of `meant`
    weights: np.ndarray  # likewise, as `Alphabet.weights`


@stored("confusions")
@dataclass(frozen=True, repr=False)
class Confusions:
    """The candidates of code point c, cheapest first, run from `bounds[c]` to `bounds[c + 1]`."""

    bounds: np.ndarray
    meant: np.ndarray
    costs: np.ndarray  # -log10 P(written | meant)

    @classmethod
    def of(cls, groups: list[tuple[str, str, float]]) -> "Confusions":
        """From (written character, characters that may be meant, cost). A pair keeps its lowest cost."""
        sizes = [len(meant) for _, meant, _ in groups]
        written = np.repeat(code_points("".join(group[0] for group in groups)), sizes).astype(np.int64)
        meant = code_points("".join(group[1] for group in groups))
        costs = np.repeat(np.array([group[2] for group in groups], np.float32), sizes)
        ranking = np.lexsort((costs, written))
        ranking = ranking[written[ranking] != meant[ranking]]
        _, firsts = np.unique(written[ranking] << 32 | meant[ranking], return_index=True)
        ranking = ranking[np.sort(firsts)]
        bounds = np.searchsorted(written[ranking], np.arange(written.max(initial=0) + 2))
        return cls(bounds.astype(np.int32), meant[ranking], costs[ranking])

    @property
    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For kernels. Read-only, as when mapped from a file, so that Numba compiles each once."""
        for array in (self.bounds, self.meant, self.costs):
            array.flags.writeable = False
        return self.bounds, self.meant, self.costs

    def substitutes(self, alphabet: Alphabet) -> Substitutes:
        """Kept for the last alphabet, since a table nearly always serves one LM."""
        known, table = vars(self).get("_last", (None, None))
        if known is not alphabet:
            meant, costs = np.append(self.meant, np.uint32(0)), np.append(self.costs, np.float32(0))
            letters = alphabet.spell(meant)
            table = Substitutes(self.bounds.copy(), meant, costs, letters, alphabet.weights[letters])
            vars(self)["_last"] = alphabet, table
        return table

    def candidates(self, char: str) -> dict[str, float]:
        start, end = self.bounds[ord(char) : ord(char) + 2] if ord(char) + 1 < len(self.bounds) else (0, 0)
        return dict(zip(as_text(self.meant[start:end]), self.costs[start:end].tolist(), strict=True))


def read_confusions(path: Path | None = None, encoding: str | None = None) -> Confusions:
    """A user's table or, without a path, the one that clsi ships."""
    return _shipped() if path is None else _parse(simplify(read_text(path, encoding), False), path)


@functools.cache
def _shipped() -> Confusions:
    path = TABLES / "confusions.tsv"
    return _parse(path.read_text(encoding="utf-8"), path)


@functools.cache
def shipped_candidates() -> np.ndarray:
    """`read_confusions().meant`, in a tenth of the time. Each line of the file has them cheapest first."""
    chars = code_points(re.sub("#.*", "", (TABLES / "confusions.tsv").read_text(encoding="utf-8")))
    opens = np.append(True, chars[:-1] == ord("\n"))
    written, is_meant = chars[opens][np.cumsum(opens) - 1], (chars > 0x7F) & ~opens
    return chars[is_meant][np.argsort(written[is_meant], kind="stable")]


def _parse(text: str, path: Path) -> Confusions:
    groups: list[tuple[str, str, float]] = []
    for number, line in enumerate(text.splitlines(), 1):
        line = line.partition("#")[0].strip()
        if match := _COSTED_LINE.fullmatch(line):
            groups += [(match[1], meant, float(cost)) for cost, meant in _GROUP.findall(match[2])]
        elif alike := _SEPARATORS.sub("", line):
            if len(alike) > _LONGEST_LINE or not (fold(code_points(alike))[1] & HAN).all():
                raise ClsiError(Message("lm.bad_confusions", path=path, line=number, most=_LONGEST_LINE))
            groups += [(char, alike, DEFAULT_COST) for char in alike]
    if not groups:
        raise ClsiError(Message("lm.no_confusions", path=path))
    return Confusions.of(groups)
