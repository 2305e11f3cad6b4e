"""ARPA files, the text format that KenLM and SRILM exchange."""

import logging
import math
import re
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from clsi.errors import ClsiError
from clsi.files.source import Source
from clsi.lm.ngrams import (
    MAX_WORDS,
    SPECIALS,
    UNKNOWN,
    WORD_BITS,
    NgramModel,
    Ngrams,
    contexts,
    last_words,
    locate,
)
from clsi.messages import Message
from clsi.progress import progress

_log = logging.getLogger(__name__)
_IMPOSSIBLE = -99.0  # the format's stand-in for log 0
_BINARY_KENLM = b"mmap lm http"
_COUNT = re.compile(r"ngram\s+(\d+)\s*=\s*(\d+)")


def is_arpa(path: Path) -> bool:
    """Whether the file is a language model, by its name or its first lines, and not a corpus."""
    if not path.is_file():
        return False
    with Source(path).open() as file:
        start = file.read(4096)
    if start.startswith(_BINARY_KENLM):
        raise ClsiError(Message("arpa.binary", path=path))
    named = path.name.lower().removesuffix(".gz").endswith(".arpa")
    return named or bool(re.search(rb"\\data\\\s+ngram", start))


def read_arpa(path: Path, encoding: str | None = None) -> NgramModel:
    with Source(path, encoding).open_text() as text:
        try:
            return parse_arpa(progress(text, Message("arpa.reading")))
        except ClsiError as error:
            raise ClsiError(Message("common.labelled", label=path, text=error.args[0])) from error


def parse_arpa(text: Iterable[str]) -> NgramModel:
    stripped = ((number, line.strip(" \t\r\n")) for number, line in enumerate(text, 1))
    lines = ((number, line) for number, line in stripped if line)
    sizes = _read_header(lines)
    ids = {word: number for number, word in enumerate(SPECIALS)}
    orders = []
    for order, size in enumerate(sizes, 1):
        closing = f"\\{order + 1}-grams:" if order < len(sizes) else "\\end\\"
        section = _read_section(lines, order, ids, closing)
        if len(section.keys) != size:
            raise ClsiError(Message("arpa.miscounted", promised=size, order=order, found=len(section.keys)))
        orders.append(section)
    orders[0] = _with_specials(orders[0])
    if len(orders) == 3:
        orders[1] = _with_contexts(*orders)
    orders[-1] = orders[-1]._replace(backoffs=np.zeros(0, np.float32))
    return NgramModel(list(ids), orders)


def _read_header(lines: Iterator[tuple[int, str]]) -> list[int]:
    if not any(line == "\\data\\" for _, line in lines):
        raise ClsiError(Message("arpa.no_header"))
    sizes: list[int] = []
    for number, line in lines:
        if line == "\\1-grams:":
            break
        if not (match := _COUNT.fullmatch(line)) or int(match[1]) != len(sizes) + 1:
            raise ClsiError(Message("arpa.bad_header", line=number, order=len(sizes) + 1))
        sizes.append(int(match[2]))
    if len(sizes) not in (2, 3):
        raise ClsiError(Message("arpa.order", order=len(sizes)))
    if sizes[0] + len(SPECIALS) > MAX_WORDS:
        raise ClsiError(Message("arpa.too_many_words", most=MAX_WORDS))
    return sizes


def _read_section(lines: Iterable[tuple[int, str]], order: int, ids: dict[str, int], closing: str) -> Ngrams:
    keys, weights, backoffs = array("q"), array("f"), array("f")
    for number, line in lines:
        if line == closing:
            break
        fields = fields_of(line)
        try:
            weight, backoff = map(float, (fields[0], *(fields[order + 1 :] or "0")))
        except ValueError:
            weight = backoff = math.nan
        if len(fields) <= order or math.isnan(weight) or math.isnan(backoff):
            raise ClsiError(Message("arpa.bad_line", line=number, order=order))
        if weight > 0:
            raise ClsiError(Message("arpa.positive", line=number, value=fields[0]))
        if backoff >= -_IMPOSSIBLE:
            raise ClsiError(Message("arpa.huge_backoff", line=number, value=fields[-1]))
        key = 0
        for word in fields[1 : order + 1]:
            word = "<unk>" if word == "<UNK>" else word
            if order > 1 and word not in ids:
                raise ClsiError(Message("arpa.unknown_word", line=number, word=word))
            key = key << WORD_BITS | ids.setdefault(word, len(ids))
        keys.append(key)
        weights.append(max(weight, _IMPOSSIBLE))
        backoffs.append(max(backoff, _IMPOSSIBLE))
    else:
        raise ClsiError(Message("arpa.cut_short", closing=closing))
    section = _sorted(Ngrams(np.array(keys, np.int64), np.array(weights), np.array(backoffs)))
    if (np.diff(section.keys) == 0).any():
        raise ClsiError(Message("arpa.twice", order=order))
    return section


def fields_of(line: str) -> list[str]:
    """Only spaces and tabs divide a line: other white space may be a word."""
    return [field for field in line.replace("\t", " ").split(" ") if field]


def _sorted(*parts: Ngrams) -> Ngrams:
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    ranking = np.argsort(columns[0])
    return Ngrams(*(column[ranking] for column in columns))


def _with_specials(unigrams: Ngrams) -> Ngrams:
    missing = np.setdiff1d(np.arange(len(SPECIALS)), unigrams.keys).tolist()
    if missing not in ([], [UNKNOWN]):
        raise ClsiError(Message("arpa.no_marker", marker=SPECIALS[missing[-1]]))
    if not missing:
        return unigrams
    # KenLM would use -100, and one emoji would then outweigh a whole essay.
    _log.info(Message("arpa.no_unknown"))
    rarest = unigrams.weights.min(where=unigrams.weights > _IMPOSSIBLE, initial=0, keepdims=True)
    return _sorted(unigrams, Ngrams(np.array([UNKNOWN]), rarest, np.zeros(1, np.float32)))


def _with_contexts(unigrams: Ngrams, bigrams: Ngrams, trigrams: Ngrams) -> Ngrams:
    """Restore the bigrams that pruning took from under a trigram, at the weight that backing off gives."""
    needed = np.unique(contexts(trigrams.keys))
    missing = needed[locate(bigrams.keys, needed) < 0]
    weights = unigrams.backoffs[contexts(missing)] + unigrams.weights[last_words(missing)]
    return _sorted(bigrams, Ngrams(missing, weights, np.zeros_like(weights)))
