"""Write confusions.tsv from Unihan and a table of sentences with their corrections.

python training/spelling/generate.py
"""

import csv
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import PoissonRegressor
from sources import DATA
from unihan import KINDS, Unihan

from clsi.feedback.spelling.guards import working_copy
from clsi.storage.atomic import atomic_write
from clsi.wfst.confusions import TABLES

UNICODE = Path("/usr/share/unicode")
COMMON = 3500  # the first level of the standard table
MEANT = 4500  # only this many of the commonest characters are ever suggested
CANDIDATES, RARE_CANDIDATES = 30, 8
HIGHEST_PRIOR, UNLIKE_PRIOR = 0.005, 2e-5  # chances of a slip, before the pair's own count
PRIOR_SLIPS = 0.15  # how many observed slips a pair's likeness is worth
HEADER = """\
# Written character, then COST:CHARS, where COST is -log10 P(written | meant) for each of CHARS.
# Made by generate.py from Unihan (see NOTICE.txt) and the SIGHAN 2013-15 training sentences.
"""

Pair = tuple[str, str]  # a sentence as written, and as meant


def read_pairs(path: Path) -> list[Pair]:
    """The sentences as the checker reads them."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    written, meant = (working_copy([row[name] for row in rows]).strings() for name in ("text", "corrected"))
    return [pair for pair in zip(written, meant, strict=True) if len(pair[0]) == len(pair[1])]


class Channel:
    """P(written | meant): a Poisson regression on the kinds of likeness, updated by each pair's own count."""

    def __init__(self, unihan: Unihan, pairs: list[Pair]) -> None:
        self.chars = unihan.standard_characters()
        self.index = {char: index for index, char in enumerate(self.chars)}
        self.alike = unihan.likeness(self.chars)
        self.share = self._shares(pairs)
        self.suggested = self.share >= np.sort(self.share)[-MEANT]
        self.likely = np.flatnonzero(self.alike * self.suggested)  # as written * len(chars) + meant
        cells, slips, uses = self._count(pairs)
        seen = (uses > 0) & (cells // len(self.chars) < COMMON) & (self.alike.flat[cells] > 0)
        self.regression = PoissonRegressor(alpha=1e-8, solver="newton-cholesky")
        self.regression.fit(self._features(cells[seen]), slips[seen] / uses[seen], sample_weight=uses[seen])

    def _shares(self, pairs: list[Pair]) -> np.ndarray:
        """How common each character is: the mean of its shares in jieba's dictionary and in the sentences."""
        from segment import tokenizer  # in benchmarks/, which sources.py has put on the path

        general: Counter[str] = Counter()
        for word, frequency in tokenizer().FREQ.items():
            for char in word if frequency else "":
                general[char] += frequency
        essays = Counter("".join(meant for _, meant in pairs))
        counts = np.array([(general[char] + 1, essays[char]) for char in self.chars])
        return (counts / counts.sum(axis=0)).mean(axis=1)

    def _count(self, pairs: list[Pair]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The pairs that are alike or were seen, how often each slipped, and how often it could have."""
        size, index = len(self.chars), self.index
        aligned = [(a, b) for pair in pairs for a, b in zip(*pair, strict=True) if a in index and b in index]
        written, meant = np.array([(index[a], index[b]) for a, b in aligned]).T
        slipped = (written * size + meant)[written != meant]
        cells = np.union1d(self.likely, slipped)
        slips = np.bincount(np.searchsorted(cells, slipped), minlength=len(cells))
        return cells, slips, np.bincount(meant, minlength=size)[cells % size]

    def _features(self, cells: np.ndarray) -> np.ndarray:
        written, meant = np.divmod(cells, len(self.chars))
        kinds = self.alike[written, meant, None] >> np.arange(len(KINDS)) & 1
        kinds[:, :5] &= kinds[:, :5].cumsum(axis=1) == 1  # only the closest likeness in sound
        both = kinds[:, :5].any(axis=1) & kinds[:, 5:].any(axis=1)
        shares = np.log10(self.share)
        return np.column_stack([kinds, both, shares[written], shares[meant]])

    def groups(self, pairs: list[Pair]) -> list[tuple[str, str, float]]:
        """(written, meant, cost) for each character's likeliest candidates."""
        cells, slips, uses = self._count(pairs)
        written, meant = np.divmod(cells, len(self.chars))
        prior = np.minimum(self.regression.predict(self._features(cells)), HIGHEST_PRIOR)
        prior[self.alike[written, meant] == 0] = UNLIKE_PRIOR
        rates = np.minimum((slips + PRIOR_SLIPS) / (uses + PRIOR_SLIPS / prior), 0.3)
        ranking = np.lexsort((-rates * self.share[meant], written))
        ranks = np.arange(len(ranking)) - np.searchsorted(written, written[ranking])
        room = np.where(written[ranking] < COMMON, CANDIDATES, RARE_CANDIDATES)
        kept = ranking[(ranks < room) | (slips[ranking] > 0)]
        costs = np.round(-np.log10(rates), 1)
        return [(self.chars[written[n]], self.chars[meant[n]], float(costs[n])) for n in kept]


def as_table(groups: list[tuple[str, str, float]]) -> str:
    lines: dict[str, dict[float, str]] = defaultdict(lambda: defaultdict(str))
    for written, meant, cost in groups:
        lines[written][cost] += meant
    return HEADER + "".join(
        "\t".join([written, *(f"{cost}:{chars}" for cost, chars in sorted(costs.items()))]) + "\n"
        for written, costs in lines.items()
    )


def main(sentences: Path) -> None:
    pairs = read_pairs(sentences)
    channel = Channel(Unihan(UNICODE), pairs)
    with atomic_write(TABLES / "confusions.tsv") as file:
        file.write(as_table(channel.groups(pairs)).encode())
    names = [*KINDS, "sound and look", "written is 10x commoner", "meant is 10x commoner"]
    for name, weight in zip(names, channel.regression.coef_, strict=True):
        print(f"{name}: a slip is {np.exp(weight):.2f} times as likely")


if __name__ == "__main__":
    main(DATA / "spelling" / "sighan-train.csv")
