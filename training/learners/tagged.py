"""Text with its errors marked, in the working copy: from the tagged essays, or made up."""

import json
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clsi.feedback.grammar.learners.vocabulary import is_spelling, word_bounds
from clsi.feedback.spelling.guards import working_copy
from clsi.text.characters import code_points
from clsi.text.normalise import Normalised, bounds_of, split
from clsi.wfst.decoder import Decoder
from clsi.wfst.transducer import Wfst


class Error(NamedTuple):
    start: int
    end: int
    suggested: str
    type: str

    def shifted(self, by: int) -> "Error":
        return Error(self.start + by, self.end + by, self.suggested, self.type)


class Sentence(NamedTuple):
    text: str
    errors: list[Error]

    def corrected(self) -> "Sentence":
        """The sentence as mended. Each of its `errors` now suggests what the writer wrote."""
        mended, done, undoing = "", 0, []
        for start, end, suggested, kind in sorted(self.errors):
            if start >= done:
                mended += self.text[done:start]
                undoing.append(Error(len(mended), len(mended) + len(suggested), self.text[start:end], kind))
                mended, done = mended + suggested, end
        return Sentence(mended + self.text[done:], undoing)


Essay = list[Sentence]


def joined(essays: Sequence[Essay]) -> tuple[Normalised, list[Error]]:
    """The essays as one batch, and their errors at their places in it."""
    sentences = [sentence for essay in essays for sentence in essay]
    bounds = bounds_of([len(sentence.text) for sentence in sentences])
    texts = bounds[bounds_of([len(essay) for essay in essays])]
    chars = code_points("".join(sentence.text for sentence in sentences))
    errors = [
        e.shifted(start) for s, start in zip(sentences, bounds.tolist(), strict=False) for e in s.errors
    ]
    return Normalised(chars, np.arange(len(chars)), texts, bounds, texts, np.zeros(len(essays), bool)), errors


def essays_of(text: Normalised, errors: Iterable[Error] = ()) -> list[Essay]:
    """The reverse of `joined`. An error stops at the end of the sentence that it starts in."""
    sentences = [Sentence(sentence, []) for sentence in text.sentences()]
    for error in errors:
        index = int(np.searchsorted(text.sentence_bounds, error.start, side="right")) - 1
        start, end = text.sentence_bounds[index : index + 2].tolist()
        sentences[index].errors.append(error._replace(end=min(error.end, end)).shifted(-start))
    return [sentences[a:b] for a, b in pairwise(np.searchsorted(text.sentence_bounds, text.text_bounds))]


def segmented(wfst: Wfst, sentences: Sequence[str]) -> list[list[str]]:
    text, _ = joined([[Sentence(sentence, []) for sentence in sentences]])
    paths = Decoder(wfst).decode(text)
    words = split(text.chars, word_bounds(paths))
    return [words[first:last] for first, last in pairwise(paths.sentence_bounds.tolist())]


def read_tocfl(shared: Path, folds: Iterable[int]) -> list[Essay]:
    tables = (shared / "data" / "grammar" / f"tocfl-{level}.jsonl" for level in ("a2", "b1"))
    rows = [json.loads(line) for table in tables for line in table.read_bytes().splitlines()]
    rows = [row for fold in folds for row in rows if row["fold"] == fold]
    text, errors = working_copy([row["text"] for row in rows]), []
    for row, (first, last) in zip(rows, pairwise(text.text_bounds.tolist()), strict=True):
        edits, offsets = row["references"][0], text.offsets[first:last]
        for edit, fix in zip(edits, working_copy([e["suggested"] for e in edits]).strings(), strict=True):
            start, end = (first + np.searchsorted(offsets, [edit["start"], edit["end"]])).tolist()
            written = "".join(map(chr, text.chars[start:end]))
            if start < last and not is_spelling(written, fix):
                errors.append(Error(start, end, fix, edit["type"]))
    return essays_of(text, errors)
