"""Files of weights: NumPy archives without pickle, large matrices in eight bits with a scale for each row."""

import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from clsi.feedback.grammar.learners.tagger import Weights
from clsi.storage.atomic import atomic_write

_LARGE = 20_000  # numbers


def save_weights(path: Path, networks: Mapping[str, Weights], facts: Any) -> None:
    """`facts` is anything that JSON holds."""
    arrays: dict[str, Any] = {
        "facts": np.frombuffer(json.dumps(facts, ensure_ascii=False).encode(), np.uint8)
    }
    for network, weights in networks.items():
        for name, array in weights.items():
            if array.size >= _LARGE:
                scales = np.maximum(np.abs(array).max(axis=1, keepdims=True), 1e-9) / 127
                arrays[f"scales of {network} {name}"], array = scales, np.rint(array / scales).astype(np.int8)
            arrays[f"{network} {name}"] = array
    with atomic_write(path) as file:
        np.savez_compressed(file, **arrays)


def load_weights(path: Path) -> tuple[Mapping[str, Weights], Any]:
    networks: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    with np.load(path, allow_pickle=False) as arrays:
        for key in arrays:
            if key.count(" ") == 1:
                network, name = key.split()
                networks[network][name] = arrays[key] * arrays.get(f"scales of {key}", 1)
        return networks, json.loads(arrays["facts"].tobytes())
