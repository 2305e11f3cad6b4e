"""Results in JSON's types."""

import dataclasses
import math
from typing import Any

from clsi.evaluation.metrics import Interval, Undefined
from clsi.messages import Message


def plain(value: Any) -> Any:
    """`value` in JSON's types. An undefined figure becomes null, with `<key>_reason` beside it."""
    if dataclasses.is_dataclass(value):
        return plain(vars(value))
    if isinstance(value, Interval):
        return value._asdict()
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        result = {}
        for key, item in value.items():
            result[key] = plain(item)
            if isinstance(item, Undefined):
                result[f"{key}_reason"] = Message(f"terms.{item.reason}")
        return result
    return None if isinstance(value, float) and math.isnan(value) else value
