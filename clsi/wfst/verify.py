"""Checking a WFST against the real KenLM."""

from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path
from typing import Any

import numpy as np

from clsi.errors import ClsiError
from clsi.files.source import Source
from clsi.lm.arpa import fields_of
from clsi.lm.arpa_writing import format_arpa
from clsi.lm.ngrams import SPECIALS, WORD_BITS, NgramModel, last_words
from clsi.messages import Message
from clsi.storage.disk import scratch_folder
from clsi.wfst.transducer import Wfst

SENTENCES = 2000
_TOLERANCE = 1e-3  # log10, over a sentence; KenLM adds in single precision


def require_kenlm() -> Any:
    try:
        import kenlm
    except ImportError as error:
        raise ClsiError(Message("lm.no_kenlm")) from error
    return kenlm


def verify(wfst: Wfst, model: NgramModel, arpa: Path | None, encoding: str | None = None) -> float:
    """The largest gap between the two scores of a sentence. `arpa` is the file that `model` came from."""
    kenlm = require_kenlm()
    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    with scratch_folder() as folder:
        copy = folder / "model.arpa"
        with copy.open("wb") as file:
            file.writelines(map(str.encode, _laid_out(arpa, encoding)) if arpa else format_arpa(model))
        try:
            peer = kenlm.Model(str(copy), config)
        except OSError as error:
            raise ClsiError(Message("lm.kenlm_refuses", cause=error.__cause__ or error)) from error
    gap = max(
        abs(wfst.sentence_weight(words) - peer.score(" ".join(model.words[word] for word in words)))
        for words in _sentences(model)
    )
    if gap > _TOLERANCE:
        raise ClsiError(Message("lm.disagree", gap=gap))
    return gap


def _laid_out(arpa: Path, encoding: str | None) -> Iterator[str]:
    """The file's own words and numbers, in the one layout that KenLM reads: no preface, and tabs."""
    with Source(arpa, encoding).open_text() as text:
        lines = filter(None, (line.strip(" \t\r\n") for line in text))
        order = 0
        for line in dropwhile(lambda line: line != "\\data\\", lines):
            if line == "\\end\\":
                break
            if line.startswith("\\"):
                order += line.endswith("-grams:")
                yield f"\n{line}\n"
            elif order:
                weight, *rest = fields_of(line)
                yield "\t".join([weight, " ".join(rest[:order]), *rest[order:]]) + "\n"
            else:
                yield "ngram " + "".join(fields_of(line)[1:]) + "\n"
    yield "\n\\end\\\n"


def _sentences(model: NgramModel) -> list[list[int]]:
    """Random n-grams of every order, end to end: forward arcs within them, and backoff arcs between."""
    random = np.random.default_rng(0)
    sentences: list[list[int]] = [[] for _ in range(SENTENCES)]
    for order in (*range(len(model.orders), 0, -1), len(model.orders)):
        if len(keys := model.orders[order - 1].keys):
            for sentence, key in zip(sentences, random.choice(keys, SENTENCES), strict=True):
                words = (int(last_words(key >> WORD_BITS * place)) for place in reversed(range(order)))
                sentence += [word for word in words if word >= len(SPECIALS)]
    return sentences
