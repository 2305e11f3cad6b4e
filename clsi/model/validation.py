"""The cross-validation that a model keeps."""

from dataclasses import dataclass, field

import numpy as np

from clsi.storage.records import stored


@stored("validation")
@dataclass
class Validation:
    """A row for each marked training text, scored by a model that did not see it."""

    rows: np.ndarray  # positions among the texts given to `fit`
    human: np.ndarray  # (rows, traits); NaN where a trait has no score
    raw: np.ndarray  # (rows, traits); not rounded
    lengths: np.ndarray  # in characters
    prompts: list[str] = field(default_factory=list)  # empty where there are none
    columns: dict[str, list[str]] = field(default_factory=dict)  # the table's groups and second raters
    raters: dict[str, np.ndarray] = field(default_factory=dict)  # others that it learned from; NaN for none
