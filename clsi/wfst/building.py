"""Building a language model from a corpus, or importing one from an ARPA file."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from clsi.errors import ClsiError
from clsi.files.documents.reading import CORPUS_SUFFIXES, read_text
from clsi.files.folders import files_in
from clsi.lm.arpa import is_arpa, read_arpa
from clsi.lm.corpus import VOCABULARY_SIZE, alphabetical, limit_vocabulary, respell, tokenise
from clsi.lm.kneser_ney import estimate
from clsi.lm.ngrams import SPECIALS, START, UNKNOWN, NgramModel
from clsi.messages import Message
from clsi.text.normalise import split
from clsi.wfst.compile import is_traditional
from clsi.wfst.transducer import Wfst

_log = logging.getLogger(__name__)


def corpus_files(inputs: Sequence[Path]) -> list[Path]:
    return [file for path in inputs for file in files_in(path, CORPUS_SUFFIXES)]


def find_arpa(files: Sequence[Path]) -> Path | None:
    """The ARPA file to import, or None where the files are a corpus."""
    arpa = next(filter(is_arpa, files), None)
    if arpa and len(files) > 1:
        raise ClsiError(Message("arpa.mixed", path=arpa))
    return arpa


def make_ngrams(
    files: Sequence[Path],
    segmented: bool,
    vocabulary_size: int | None,
    prune: tuple[int, int, int] | None,
    encoding: str | None,
    jobs: int,
) -> NgramModel:
    if arpa := find_arpa(files):
        if vocabulary_size or prune:
            raise ClsiError(Message("arpa.corpus_options"))
        return read_arpa(arpa, encoding)
    size = vocabulary_size or (None if segmented else VOCABULARY_SIZE)
    corpus = limit_vocabulary(alphabetical(tokenise(_texts(files, encoding), segmented, jobs)), size)
    _log.info(Message("lm.counting", words=corpus.word_count, sentences=corpus.sentence_count))
    return estimate(corpus, prune or (0, 0, 0))


def _texts(files: Sequence[Path], encoding: str | None) -> Iterator[str]:
    for file in files:
        text = read_text(file, encoding)
        if text[:100].lstrip().startswith("\\data\\"):
            raise ClsiError(Message("arpa.unnamed", path=file))
        yield text


def held_out_tokens(wfst: Wfst, text: str, segmented: bool, jobs: int) -> np.ndarray:
    """`text` in the model's word ids. In raw text, a word that the model lacks is split as in training."""
    ids = _word_ids(wfst, segmented)
    corpus = tokenise([text], segmented, jobs)
    corpus = corpus if segmented else respell(corpus, set(ids))
    if not corpus.word_count:
        raise ClsiError(Message("lm.empty_test"))
    known = [*range(len(SPECIALS)), *(ids.get(word, UNKNOWN) for word in corpus.words[len(SPECIALS) :])]
    return np.array(known)[corpus.tokens]


def _word_ids(wfst: Wfst, segmented: bool) -> dict[str, int]:
    """By each word as the model writes it and, since raw text is normalised, as the decoder spells it."""
    graph = wfst.graph
    written = {word: number for number, word in enumerate(wfst.words) if number >= len(SPECIALS)}
    spellings = split(graph.spellings, graph.spelling_bounds)
    # Of words that are spelled alike, such as 後 and 后, the likeliest comes last and stays.
    spelled = {spellings[word]: word for word in np.argsort(graph.unigrams, kind="stable").tolist()}
    if is_traditional(wfst.words, graph.unigrams):
        return spelled | written if segmented else spelled
    return written if segmented else spelled | written


def perplexity(wfst: Wfst, tokens: np.ndarray) -> float:
    """Over words and sentence ends, unknown words included, as KenLM's `query` reports it."""
    return float(10 ** -wfst.weights(tokens)[tokens != START].mean())
