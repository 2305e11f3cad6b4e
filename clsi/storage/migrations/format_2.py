"""Format 2 to format 3, which holds the same n-grams in rows, at less than half the size."""

from functools import partial
from typing import Any

import numpy as np
import xxhash

from clsi.storage.migrations import Cached
from clsi.storage.migrations.trees import Fields, new_array, record, rewrite
from clsi.storage.ngram_rows import pack

Arrays = list[np.ndarray]

_WORD_BITS = 21
_QUICK = 200_000  # arcs that are repacked in less time than anyone would notice
# Strays are found in a better way, which moves no score.
_STRAYS = {
    "fewest_classmates": 10,
    "fewest_words": 15,
    "most_share": 0.66,
    "spreads": 1.6,
    "asked": 2.0,
    "rarest": 3e-3,
    "alone": 0.9,
}


def upgrade(tree: Any, arrays: Arrays, cached: Cached) -> Any:
    return rewrite(
        tree,
        {
            "wfst": partial(_wfst, arrays, cached),
            "settings": lambda old: record("settings", **old, writers="native"),
            "signs": lambda old: record("signs", **old, habit=0.0),
            "odd-punctuation": lambda old: record("odd-punctuation", **old, doubted=[]),
            "stray-finder": lambda _: record("stray-finder", **_STRAYS),
            "decoder": lambda old: record("decoder", **old, screen=None),
            "validation": lambda old: record("validation", **old, raters={"dict": {}}),
        },
    )


def _wfst(arrays: Arrays, cached: Cached, old: Fields) -> Any:
    kept = dict(old["arrays"]["dict"])
    states, arcs, _ = (arrays[kept.pop(name)["array"]] for name in ("states", "arcs", "arc_bloom"))
    word_count = len(arrays[kept["unigrams"]["array"]])
    if len(arcs) < _QUICK:
        rows = _rows(states, arcs, word_count)
    else:
        digest = xxhash.xxh3_64(states.data)
        digest.update(arcs.data)
        rows = cached(f"rows-{digest.hexdigest()}", partial(_rows, states, arcs, word_count))
    kept |= {name: new_array(arrays, array) for name, array in rows.items()}
    return record("wfst", **old | {"arrays": {"dict": kept}})


def _rows(states: np.ndarray, arcs: np.ndarray, word_count: int) -> dict[str, np.ndarray]:
    """An arc was (source, word, target, weight), or all -1. State w + 1 was word w's; the pairs' followed."""
    backoffs = states[:, 1].view(np.float32)
    sources, words, targets, weights = arcs.compress((arcs[:, 0] > 0) & (arcs[:, 0] <= word_count), 0).T
    keys, continued = (sources.astype(np.int64) - 1) << _WORD_BITS | words, targets > word_count
    bigrams = _sorted(keys, weights.view(np.float32), np.where(continued, backoffs[targets], 0))
    histories = np.zeros(len(states), np.int64)
    histories[targets[continued]] = keys[continued]
    sources, words, _, weights = arcs.compress(arcs[:, 0] > word_count, 0).T
    trigrams = _sorted(histories[sources] << _WORD_BITS | words, weights.view(np.float32))
    return pack(backoffs[1 : word_count + 1], bigrams, trigrams)


def _sorted(*columns: np.ndarray) -> tuple[np.ndarray, ...]:
    ranking = np.argsort(columns[0])
    return tuple(column[ranking] for column in columns)
