"""Dataclasses as trees of JSON values and arrays, with no pickle.

A class's stored name and its field names are part of the file format: see docs/architecture.md.
"""

import dataclasses
import importlib
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T", bound=type)

_CLASSES: dict[str, type] = {}
_NAMES: dict[type, str] = {}


def stored(name: str) -> Callable[[T], T]:
    """Let a dataclass into files under `name`. Loading can build these classes and no others."""

    def register(cls: T) -> T:
        _CLASSES[name], _NAMES[cls] = cls, name
        return cls

    return register


def _field_names(record: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(record) if field.init]


def flatten(value: Any, arrays: list[np.ndarray]) -> Any:
    """`value` as JSON. Its arrays are appended to `arrays`, each once, and referred to by position."""
    if isinstance(value, np.ndarray):
        for position, array in enumerate(arrays):
            if array is value:
                return {"array": position}
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list):
        return [flatten(item, arrays) for item in value]
    if isinstance(value, tuple):
        return {"tuple": flatten(list(value), arrays)}
    if isinstance(value, dict):
        return {"dict": {key: flatten(item, arrays) for key, item in value.items()}}
    if dataclasses.is_dataclass(value):
        fields = {name: flatten(getattr(value, name), arrays) for name in _field_names(value)}
        return {"record": _NAMES[type(value)], "fields": fields}
    return value


def restore(tree: Any, arrays: list[np.ndarray]) -> Any:
    """The value that `flatten` made `tree` from."""
    match tree:
        case list():
            return [restore(item, arrays) for item in tree]
        case {"array": position}:
            return arrays[position]
        case {"tuple": items}:
            return tuple(restore(items, arrays))
        case {"dict": items}:
            return {key: restore(item, arrays) for key, item in items.items()}
        case {"record": name, "fields": fields}:
            if name not in _CLASSES:
                importlib.import_module("clsi.storage.migrations.retired")
            if set(fields) != set(_field_names(_CLASSES[name])):  # a default must never stand in for one
                raise KeyError(name)
            return _CLASSES[name](**{key: restore(item, arrays) for key, item in fields.items()})
    return tree
