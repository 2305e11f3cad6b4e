"""Parallelism (排比): three or more clauses or sentences in a row, built on one frame."""

import re
from collections.abc import Iterator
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
    stops = np.logical_or.reduce([chars == ord(stop) for stop in _STOPS])
    clauses = np.union1d(np.flatnonzero(stops | (chars == ord("，"))) + 1, paragraphs)
    for bounds in (clauses, clauses[::2], clauses[1::2], np.union1d(np.flatnonzero(stops) + 1, paragraphs)):
        reached = 0
        for index in _alike(padded, bounds, paragraphs):
            if index < reached:
                continue
            limit = paragraphs[np.searchsorted(paragraphs, bounds[index], "right")]
            ends = [end for end in bounds[index : index + 8].tolist() if end <= limit]
            members = [text[start:end] for start, end in pairwise(ends)]
            count = FEWEST - 1
            while count < len(members) and frame(members[: count + 1]):
                count += 1
            if count >= FEWEST:
                reached = index + count
                yield ends[0], ends[count], min(frame(members[:count]) / 4 + (count - FEWEST) / 4, 2)


def _alike(padded: np.ndarray, bounds: np.ndarray, paragraphs: np.ndarray) -> list[int]:
    """Where three members in a row have two of their first four characters in common."""
    if len(bounds) <= FEWEST:
        return []
    heads = padded[bounds[:-1] + np.arange(4)[:, None]]
    shared = ((heads[:, :-2] == heads[:, 1:-1]) & (heads[:, :-2] == heads[:, 2:])).sum(axis=0)
    found = np.flatnonzero(shared >= 2)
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
    if len({member[-1] for member in members[:-1]}) > 1:
        return 0
    if len(_STOP.findall("".join(members))) > sum(member[-1] in _STOPS for member in members):
        return 0  # they do not begin where their sentences do
    clauses = [member[:-1].split("，") for member in members]
    if len(set(map(len, clauses))) > 1:
        return 0
    plain = _PLAIN.match(members[0])
    shared = sum(map(_shared, zip(*clauses, strict=True)))
    if plain and all(member.startswith(plain[0]) for member in members):
        shared -= min(plain.end(), 2)
    enough = shared >= 2 + (max(lengths) > 14) + (max(lengths) > 24)
    return shared + (len(set(lengths)) == 1) if enough else 0


def _shared(clauses: tuple[str, ...]) -> int:
    """The characters that stand at the same place in all, counted from the start or from the end."""
    ahead = sum(len(set(column)) == 1 for column in zip(*clauses, strict=False))
    if len(set(map(len, clauses))) == 1:
        return ahead
    return ahead + sum(len(set(column)) == 1 for column in zip(*(c[:1:-1] for c in clauses), strict=False))
