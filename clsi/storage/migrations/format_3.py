"""Format 3 to format 4, in which what a model keeps from format 2 has records of its own: see retired.py."""

from typing import Any

import numpy as np

from clsi.storage.migrations import Cached
from clsi.storage.migrations.trees import Fields, record, rewrite


def upgrade(tree: Any, arrays: list[np.ndarray], cached: Cached) -> Any:
    return rewrite(
        tree,
        {
            "model": lambda old: _model(arrays, old),
            "odd-punctuation": lambda old: record("odd-punctuation", **old, fewest_kinds=0),
            "register": lambda old: record("register", **old, writers=old["ids"]),
        },
    )


def _model(arrays: list[np.ndarray], model: Fields) -> Any:
    groups = model["analyser"]["fields"]["groups"]["tuple"] if model["analyser"] else []
    for signs in [group["fields"] for group in groups if group["record"] == "signs"]:
        idioms, function_word = signs.pop("idioms"), signs.pop("function_word")
        if len(arrays[idioms["array"]]):
            groups.append(record("idioms-and-ties", idioms=idioms, function_word=function_word))
            marker = next(iter(model["by_prompt"]["dict"].values()))["fields"]["marker"]["fields"]
            flags = {flag["record"]: flag for flag in marker["norms"]["fields"]["flags"]}
            model["passages"] = record(
                "surplus-finder",
                **model["passages"]["fields"],
                idioms=idioms,
                stuffing=flags["idiom-stuffing"],
            )
    return record("model", **model, reader_terms=None)
