"""Parallelism (排比): three or more clauses or sentences in a row, built on one frame."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from clsi.text.characters import as_text

FEWEST = 3
_SHORTEST, _LONGEST = 5, 60  # characters of a member, with its pause
_STOPS = "。；！？"
_STOP = re.compile(f"[{_STOPS}]")
# Sentences that merely begin with the same subject or link are no figure of speech.
_PLAIN = re.compile(
    "(?:[我你他她它]们?|[爸妈爷奶哥姐弟妹]{2}|老师|[父母]亲|因为|所以|但是|可是|然后|而且|于是|还有|这个|那个|一个|我觉得)?"
    "[的是在也就还都很会要有又]?(?:喜欢|可以)?"
)
_UNFIT = re.compile('["：0-9a-zA-Z《（]|第[一二三四]|星期|点[钟半]')


def parallels(chars: np.ndarray, paragraphs: np.ndarray) -> Iterator[tuple[int, int, float]]:
    """The start, end and merit of each run within a paragraph. Runs may overlap."""
    text, padded = as_text(chars), np.append(chars, np.zeros(4, chars.dtype))
    stops = np.zeros(len(chars) + 1, bool)
    stops[paragraphs] = True
    for stop in _STOPS:
        stops[1:] |= chars == ord(stop)
    clauses = np.flatnonzero(stops | np.append(False, chars == ord("，")))
    longer = np.flatnonzero(stops)
    seen = set()
    for bounds in (clauses, clauses[::2], clauses[1::2], longer):
        reached = 0
        for index in _alike(padded, bounds, paragraphs):
            ends = bounds[index : index + 8].tolist()
            if index < reached or (ends[0], ends[FEWEST]) in seen:
                continue
            seen.add((ends[0], ends[FEWEST]))
            members = [text[start:end] for start, end in pairwise(ends)]
            if shared := frame(members[:FEWEST]):
                count, limit = FEWEST, paragraphs[paragraphs.searchsorted(ends[0], "right")]
                while count < len(members) and ends[count + 1] <= limit and frame(members[: count + 1]):
                    count += 1
                reached = index + count
                yield ends[0], ends[count], (shared + count - FEWEST) / 4


def _alike(padded: np.ndarray, bounds: np.ndarray, paragraphs: np.ndarray) -> list[int]:
    """Where three members in a row share two of their first four characters, and the first two end alike."""
    if len(bounds) <= FEWEST:
        return []
    heads = padded[bounds[:-1] + np.arange(4)[:, None]]
    shared = ((heads[:, :-2] == heads[:, 1:-1]) & (heads[:, :-2] == heads[:, 2:])).sum(axis=0)
    found = np.flatnonzero(shared >= 2)
    found = found[padded[bounds[found + 1] - 1] == padded[bounds[found + 2] - 1]]
    return found[
        np.searchsorted(paragraphs, bounds[found], "right")
        == np.searchsorted(paragraphs, bounds[found + FEWEST])
    ].tolist()


def frame(members: list[str]) -> int:
    """How many characters the members share as their frame; 0 unless they are parallel."""
    lengths = list(map(len, members))
    if min(lengths) < _SHORTEST or max(lengths) > min(_LONGEST, 1.7 * min(lengths)):
        return 0
    if len({member[:-1] for member in members}) < len(members) or _UNFIT.search("".join(members)):
        return 0
    if any(member[-1] != members[0][-1] for member in members[1:-1]):
        return 0
    if len(_STOP.findall("".join(members))) > sum(member[-1] in _STOPS for member in members):
        return 0  # they do not begin where their sentences do
    if max(lengths) <= _SHORTEST + 1 and all(member[-2] == "的" for member in members):
        return 0  # a list of adjectives
    if members[0][-1] == "。" and _share_only_a_head(members):
        return 0
    clauses = [member[:-1].split("，") for member in members]
    if len(set(map(len, clauses))) > 1:
        return 0
    plain = _PLAIN.match(members[0])
    shared = sum(map(_shared, zip(*clauses, strict=True)))
    if plain and all(member.startswith(plain[0]) for member in members):
        shared -= min(plain.end(), 2)
    enough = shared >= 2 + (max(lengths) > 14) + (max(lengths) > 24)
    return shared + (len(set(lengths)) == 1) if enough else 0


def _share_only_a_head(members: list[str]) -> bool:
    """Sentences about one thing, as 公车是… 公车来… 公车的…, have its name in common and nothing else."""
    heads = {member[:2] for member in members}
    return len(heads) == 1 and not set.intersection(*(set(member[2:]) - set("，。") for member in members))


def _shared(clauses: tuple[str, ...]) -> int:
    """The characters that stand at the same place in all, counted from the start or from the end."""
    ahead = _columns_alike(clauses)
    return ahead if len(set(map(len, clauses))) == 1 else ahead + _columns_alike([c[:1:-1] for c in clauses])


def _columns_alike(rows: Sequence[str]) -> int:
    return list(map(len, map(set, zip(*rows, strict=False)))).count(1)
