"""LM files: finding, opening and saving them, and the starter model."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from clsi.messages import Message
from clsi.storage import container
from clsi.storage.cache import cache_folder
from clsi.wfst.transducer import Wfst

_log = logging.getLogger(__name__)
LOCAL_LM = Path("clsi.lm")
_FEWEST_BIGRAMS = 100_000  # some 250,000 characters of text; with fewer, far more slips are missed
_STARTER_NAME = "starter-2.lm"  # a new number whenever the text, the way of building it or the format changes


def save_lm(wfst: Wfst, path: Path) -> None:
    container.save(path, "lm", wfst)


def choose_lm(path: Path | None) -> Path | None:
    """The LM to use: the one named, else a ./clsi.lm that can serve, else the starter (None). Says which."""
    if not path and LOCAL_LM.exists():
        path = LOCAL_LM if can_serve(open_lm(LOCAL_LM), LOCAL_LM) else None
    _log.info(Message("lm.chosen", path=path) if path else Message("lm.starter_chosen"))
    return path


def can_serve(wfst: Wfst, path: Path) -> bool:
    """Whether it is large enough to be picked by default. If it is not, says so."""
    if (bigrams := wfst.ngram_counts[1]) < _FEWEST_BIGRAMS:
        _log.warning(Message("lm.too_small", path=path, count=bigrams, fewest=_FEWEST_BIGRAMS))
    return bigrams >= _FEWEST_BIGRAMS


def open_lm(path: Path | str | None) -> Wfst:
    """The LM in a file or, for None, the starter model."""
    return open_starter() if path is None else container.load(Path(path), "lm")


def has_starter() -> bool:
    return (cache_folder() / _STARTER_NAME).exists()


def open_starter(tell: Callable[[str], object] = lambda step: None) -> Wfst:
    """If it has to be built, `tell` hears of each step."""
    from filelock import FileLock

    path = cache_folder() / _STARTER_NAME
    with FileLock(path.with_suffix(".lock")):
        return container.cached(path, "lm", partial(_build_starter, tell))


def _build_starter(tell: Callable[[str], object]) -> Wfst:
    from clsi.lm.corpus import VOCABULARY_SIZE, limit_vocabulary, tokenise
    from clsi.lm.kneser_ney import estimate
    from clsi.lm.starter import starter_texts
    from clsi.wfst.compile import compile_wfst

    _log.info(Message("lm.building_starter"))
    tell("segmenting")
    corpus = limit_vocabulary(tokenise(starter_texts()), VOCABULARY_SIZE)
    tell("counting")
    counted = estimate(corpus)
    tell("compiling")
    return compile_wfst(counted, "starter")
