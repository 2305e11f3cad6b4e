"""Editing the trees that `records.flatten` makes."""

from collections.abc import Callable
from typing import Any

import numpy as np

Fields = dict[str, Any]


def record(name: str, /, **fields: Any) -> dict[str, Any]:
    """A field that is a tuple is stored as one."""
    stored = {key: {"tuple": list(v)} if isinstance(v, tuple) else v for key, v in fields.items()}
    return {"record": name, "fields": stored}


def renamed(fields: Fields, **names: str) -> Fields:
    return {names.get(name, name): value for name, value in fields.items()}


def new_array(arrays: list[np.ndarray], array: Any) -> dict[str, int]:
    arrays.append(np.asarray(array))
    return {"array": len(arrays) - 1}


def rewrite(tree: Any, rules: dict[str, Callable[[Fields], Any]]) -> Any:
    """`tree` with each record, the innermost first, replaced by what its rule makes of its fields."""
    match tree:
        case list():
            return [rewrite(item, rules) for item in tree]
        case {"tuple": items}:
            return {"tuple": rewrite(items, rules)}
        case {"dict": items}:
            return {"dict": {key: rewrite(item, rules) for key, item in items.items()}}
        case {"record": name, "fields": fields}:
            fields = {key: rewrite(item, rules) for key, item in fields.items()}
            return rules[name](fields) if name in rules else {"record": name, "fields": fields}
    return tree
