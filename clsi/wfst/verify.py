"""Checking a WFST against the real KenLM."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from clsi.errors import ClsiError
from clsi.lm.arpa import write_arpa
from clsi.lm.ngrams import SPECIALS, WORD_BITS, NgramModel, last_words
from clsi.wfst.transducer import Wfst

SENTENCES = 2000
_TOLERANCE = 1e-3  # log10, over a sentence; KenLM adds in single precision


def require_kenlm() -> Any:
    try:
        import kenlm
    except ImportError as error:
        raise ClsiError(
            '--verify needs the package kenlm. In the clsi folder, run `pip install ".[kenlm]"`; '
            "it needs a C++ compiler."
        ) from error
    return kenlm


def verify(wfst: Wfst, model: NgramModel, arpa: Path | None) -> float:
    """The largest gap between the two scores of a sentence. Without an `arpa` file, one is written."""
    if arpa is None:
        with tempfile.TemporaryDirectory() as folder:
            write_arpa(model, Path(folder, "model.arpa"))
            return verify(wfst, model, Path(folder, "model.arpa"))
    kenlm = require_kenlm()
    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    try:
        peer = kenlm.Model(str(arpa), config)
    except OSError as error:
        raise ClsiError(f"KenLM cannot load {arpa}, so it cannot be verified: {error}") from error
    gap = max(
        abs(wfst.sentence_weight(words) - peer.score(" ".join(model.words[word] for word in words)))
        for words in _sentences(model)
    )
    if gap > _TOLERANCE:
        raise ClsiError(f"the WFST and KenLM disagree by {gap:.4f} (log10) on a sentence. Nothing was saved.")
    return gap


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
