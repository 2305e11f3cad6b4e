"""From a scorer's options, checked against its method, to a trainer."""

import logging
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from clsi.encoders.pretrained import anchored
from clsi.errors import ClsiError
from clsi.essays.analysis import Analyser
from clsi.essays.method import EssayMethod
from clsi.files.documents.reading import read_text
from clsi.messages import Message
from clsi.model.arguments import as_columns
from clsi.model.methods import PARTICULAR_OPTIONS, method_named
from clsi.model.training import Trainer
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings
from clsi.wfst.confusions import Confusions, read_confusions
from clsi.wfst.files import open_lm
from clsi.wfst.transducer import Wfst

File = str | PathLike[str]
Options = Mapping[str, Any]  # any of the arguments of `Scorer`
References = Mapping[str, Sequence[str]]

_DEFAULTS = vars(Settings())
# Going on without one of these would give another model than the one that was asked for.
_REFUSALS = {"encoder": "settings.no_encoder", "references": "settings.no_references"}


def prepare(
    options: Options, scores: Any, count: int, references: References | None
) -> tuple[Trainer, np.ndarray]:
    """A trainer with these options, and the scores of `count` texts as (texts, traits)."""
    options = {**_DEFAULTS, **dict.fromkeys(("lm", "confusions", "stock", "jobs")), **options}
    settings = _settings(options)
    _check_options({**options, **vars(settings), "references": references or None})
    marks = as_columns(scores, count, settings.grades)
    scales: dict[str, Scale] = {}
    for name, (values, grades) in marks.items():
        given = (None, None) if scales else (settings.limits, settings.step)
        scales[name] = Scale.of_grades(grades) if grades else Scale.infer(values, *given)
    analyser = open_analyser(settings, options["lm"], options["confusions"])
    listed = {
        str(key): [texts] if isinstance(texts, str) else texts for key, texts in (references or {}).items()
    }
    trainer = Trainer(
        method_named(settings.method),
        settings,
        analyser,
        scales,
        options["jobs"],
        listed,
        read_stock(options["stock"]),
    )
    return trainer, np.column_stack([column.values for column in marks.values()])


def options_for(method: str, options: Options) -> dict[str, Any]:
    """`options`, with those that this method has no use for set back to their defaults."""
    unused = PARTICULAR_OPTIONS.intersection(options) - method_named(method).options
    return {**options, **{name: _DEFAULTS.get(name) for name in unused}, "method": method}


def open_analyser(
    settings: Settings, lm: File | Wfst | None, table: File | Confusions | None
) -> Analyser | None:
    method = method_named(settings.method)
    if not isinstance(method, EssayMethod):
        return None
    confusions = None
    if method.corrects:
        confusions = (
            table if isinstance(table, Confusions) else read_confusions(Path(table) if table else None)
        )
    wfst = lm if isinstance(lm, Wfst) else open_lm(Path(lm) if lm else None)
    return method.analyser(settings, wfst, confusions)


def read_stock(stock: File | np.ndarray | None) -> Any:
    """The text of a file, in a list. A loaded model's table of it stays as it is."""
    if isinstance(stock, np.ndarray):
        return stock
    return [read_text(Path(stock))] if stock else []


def _settings(options: Options) -> Settings:
    chosen = {name: options[name] for name in _DEFAULTS}
    for name in ("losses", "limits", "grades"):
        chosen[name] = None if chosen[name] is None else tuple(chosen[name])
    chosen["encoder"] = anchored(chosen["encoder"]) if chosen["encoder"] else None
    return Settings(**chosen)


def _check_options(options: Options) -> None:
    method, used = options["method"], options_for(options["method"], options)
    idle = sorted(name for name in PARTICULAR_OPTIONS if not np.array_equal(used[name], options[name]))
    for name in _REFUSALS.keys() & idle:
        raise ClsiError(Message(_REFUSALS[name], method=method))
    if idle:
        flags = [f"--{name}".replace("losses", "loss") for name in idle]
        logging.getLogger(__name__).warning(Message("settings.no_effect", method=method, options=flags))
