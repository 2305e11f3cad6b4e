"""jieba itself, with no cache file and no warnings: the peer that clsi is held to."""

import functools
import warnings
from typing import Any


@functools.cache
def tokenizer() -> Any:
    """A jieba tokenizer. `FREQ` maps each word to its frequency, and each other prefix to 0."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # jieba imports pkg_resources, and has invalid escapes
        import jieba

        segmenter = jieba.Tokenizer()
        # Left to itself, jieba would load a cache that all users share in the temporary folder.
        # Reading its dictionary takes no longer.
        segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(segmenter.get_dict_file())
    segmenter.initialized = True
    return segmenter


def segment(sentence: str) -> list[str]:
    """Dictionary words, and single characters for the rest."""
    return tokenizer().lcut(sentence, HMM=False)
