"""The profile of an essay: numbers read off its decoded path, in groups that a teacher can name.

Stored models refer to these measures by name. A new measure gets a new name; an old one never changes.
"""

import numpy as np

from clsi.lm.ngrams import UNKNOWN
from clsi.scoring.sparse import Rows, run_sums, tally
from clsi.text.characters import ALPHANUMERIC, CLOSING, HAN, kinds_of
from clsi.text.normalise import Normalised, count_within
from clsi.wfst.decoder import Paths

Profile = dict[str, np.ndarray]  # by `group.measure`, a value for each essay

_MARKS = {
    "comma": "，",
    "full_stop": "。",
    "exclamation": "！",
    "question": "？",
    "enumeration": "、",
    "quote": '"',
    "colon": "：",
    "semicolon": "；",
    "ellipsis": "…",
    "title": "《",
    "dash": "—",
    "bracket": "（",
}
_GAIN_LIMITS = (-1, -0.5, 0, 0.5, 1, 2)  # log10 of how much likelier its context makes a word
_RARITY_LIMITS = (3.3, 3.8, 4.3, 4.8, 5.3)  # -log10 of a word's probability without context


def measure(text: Normalised, paths: Paths, tokens: Rows, han: np.ndarray, unigrams: np.ndarray) -> Profile:
    """`tokens` has each essay's words and their surprisal; `han` says which of those words are Chinese."""
    kinds = kinds_of(text.chars)
    distinct_words = tally(tokens.where(han), len(unigrams))
    characters = Rows(
        text.text_bounds, text.chars.clip(max=0xFFFF).astype(np.int32), np.ones(len(kinds), "f4")
    )
    distinct_characters = np.diff(tally(characters, 0x10000).bounds)
    pauses = np.isin(text.chars, list(map(ord, "，。！？；：…")))
    pauses[1:] &= kinds[:-1] & (HAN | ALPHANUMERIC | CLOSING) > 0
    clause_bounds = np.union1d(text.text_bounds, np.flatnonzero(pauses) + 1)
    groups = {
        "length": {
            "characters": _log(np.diff(text.text_bounds)),
            "distinct_words": _log(np.diff(distinct_words.bounds)),
            "distinct_characters": _log(distinct_characters),
            "sentences": _log(np.diff(np.searchsorted(text.sentence_bounds, text.text_bounds))),
            "clauses": _log(np.diff(np.searchsorted(clause_bounds, text.text_bounds))),
        },
        "fluency": _fluency(text, paths, tokens, unigrams),
        "vocabulary": {
            **_vocabulary(paths, tokens, han, distinct_words, unigrams),
            "character_variety": distinct_characters / np.sqrt(np.diff(text.text_bounds) + 1),
        },
        "sentences": {
            **_sizes("sentence", text.sentence_bounds, text.text_bounds),
            **_sizes("clause", clause_bounds, text.text_bounds),
        },
        "punctuation": _punctuation(text, kinds),
        "paragraphs": _paragraphs(text),
    }
    return {f"{group}.{name}": values for group, part in groups.items() for name, values in part.items()}


def _log(values: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(values, 1))


def _mean(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    return run_sums(values, bounds) / np.maximum(np.diff(bounds), 1)


def _spread(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(_mean(np.square(values, dtype=float), bounds) - _mean(values, bounds) ** 2, 0))


def _histograms(values: np.ndarray, limits: tuple[float, ...], rows: Rows) -> np.ndarray:
    """As (bands, essays): how many of each essay's values fall below, between and above `limits`."""
    bands = sum((values >= limit).view(np.int8) for limit in limits)
    count = len(limits) + 1
    return (
        np.bincount(rows.owners() * count + bands, minlength=(len(rows.bounds) - 1) * count)
        .reshape(-1, count)
        .T
    )


def _fluency(text: Normalised, paths: Paths, tokens: Rows, unigrams: np.ndarray) -> Profile:
    bounds, orders = tokens.bounds, paths.steps["order"]
    gains = -tokens.values - unigrams[tokens.ids]
    bands = _histograms(gains, _GAIN_LIMITS, tokens)
    lengths = np.maximum(np.diff(text.text_bounds), 1)
    return {
        "surprisal": _mean(tokens.values, bounds),
        "surprisal_spread": _spread(tokens.values, bounds),
        "surprisal_per_character": tokens.sums(tokens.values) / lengths,
        "gain": _mean(gains, bounds),
        "gain_spread": _spread(gains, bounds),
        **{f"gain_band_{band}": counts / np.maximum(np.diff(bounds), 1) for band, counts in enumerate(bands)},
        "unigram_share": _mean(orders == 1, bounds),
        "trigram_share": _mean(orders == 3, bounds),
        "backoff": _mean(paths.steps["backoff"], bounds),
        "corrections": np.sqrt(count_within(paths.corrected != text.chars, text.text_bounds) / lengths),
        "trigrams": np.log1p(tokens.sums(orders == 3)),
        "collocations": np.log1p(bands[-2] + bands[-1]),
        "set_phrases": np.log1p(bands[-1]),
    }


def _vocabulary(paths: Paths, tokens: Rows, han: np.ndarray, distinct: Rows, unigrams: np.ndarray) -> Profile:
    words = tokens.where(han)
    sizes = (paths.steps["end"] - paths.steps["start"])[han]
    counts, types = np.maximum(np.diff(words.bounds), 1), np.maximum(np.diff(distinct.bounds), 1)
    bands = _histograms(-unigrams[distinct.ids], _RARITY_LIMITS, distinct)
    return {
        "rarity": _mean(-unigrams[words.ids], words.bounds),
        "rarity_spread": _spread(unigrams[words.ids], words.bounds),
        "distinct_rarity": _mean(-unigrams[distinct.ids], distinct.bounds),
        **{f"rarity_band_{band}": count / types for band, count in enumerate(bands)},
        **{
            f"rarer_than_band_{band}": np.log1p(bands[band + 1 :].sum(0)) for band in range(1, len(bands) - 1)
        },
        "one_character": _mean(sizes == 1, words.bounds),
        "two_characters": _mean(sizes == 2, words.bounds),
        "idiom_share": np.sqrt(_mean(sizes >= 4, words.bounds)),
        "idioms": np.log1p(words.sums(sizes >= 4)),
        "variety": types / counts,
        "root_variety": types / np.sqrt(counts),
        "unknown": np.sqrt(_mean(tokens.ids == UNKNOWN, tokens.bounds)),
    }


def _sizes(name: str, parts: np.ndarray, texts: np.ndarray) -> Profile:
    sizes, bounds = np.diff(parts), np.searchsorted(parts, texts)
    return {
        name: _log(_mean(sizes, bounds)),
        f"{name}_spread": np.log1p(_spread(sizes, bounds)),
        f"longest_{name}": _log(_largest(sizes, bounds)),
    }


def _largest(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    return np.maximum.reduceat(np.append(values, 0), bounds[:-1]) * (np.diff(bounds) > 0)


def _punctuation(text: Normalised, kinds: np.ndarray) -> Profile:
    # Only a mark that touches a word counts, so that a string of marks earns nothing.
    word = kinds & (HAN | ALPHANUMERIC) > 0
    after, before = np.append(False, word), np.append(word, False)
    after[text.text_bounds] = before[text.text_bounds] = False
    used = np.where(after[:-1] | before[1:], text.chars, 0)
    counts = {name: count_within(used == ord(mark), text.text_bounds) for name, mark in _MARKS.items()}
    lengths = np.maximum(np.diff(text.text_bounds), 1)
    last = np.append(0, text.chars)[text.text_bounds[1:]]
    return {
        **{name: np.sqrt(count / lengths) for name, count in counts.items()},
        "variety": np.count_nonzero(list(counts.values()), axis=0).astype(float),
        "finished": np.isin(last, list(map(ord, '。！？…"'))).astype(float),
    }


def _paragraphs(text: Normalised) -> Profile:
    sizes, bounds = np.diff(text.paragraph_bounds), np.searchsorted(text.paragraph_bounds, text.text_bounds)
    mean = np.maximum(_mean(sizes, bounds), 1)
    return {
        "count": _log(np.diff(bounds)),
        "size": np.log(mean),
        "unevenness": _spread(sizes, bounds) / mean,
        "largest_share": _largest(sizes, bounds) / np.maximum(np.diff(text.text_bounds), 1),
        "first": _log(np.append(sizes, 0)[bounds[:-1]]),
        "last": _log(np.append(0, sizes)[bounds[1:]]),
    }
