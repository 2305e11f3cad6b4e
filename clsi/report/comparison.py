"""A comparison of methods, for a terminal, a spreadsheet or another program."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from clsi.evaluation import metrics
from clsi.evaluation.compare import Comparison
from clsi.files.outputs.records import with_headings, write_json, write_records, write_text
from clsi.report.plain import plain
from clsi.report.section import Section, render
from clsi.report.wording import Wording


def write_comparison(comparison: Comparison, format: str, path: Path | None) -> None:
    if format == "json":
        write_json(as_json(comparison), path)
    elif format == "table":
        write_text(as_text(comparison), path)
    else:
        write_records(map(with_headings, as_records(comparison)), format, path)


def as_json(comparison: Comparison) -> dict[str, Any]:
    results = [
        r.variant.fields() | r.figures | {"interval": metrics.percentiles(r.draws)}
        for r in comparison.results
    ]
    differences = []
    for result, other in comparison.pairs():
        gap, interval = comparison.difference(result, other)
        sides = {"first": result.variant.fields(), "second": other.variant.fields()}
        differences.append(sides | {"difference": gap, "interval": interval})
    return plain(vars(comparison) | {"results": results, "differences": differences})


def as_records(comparison: Comparison) -> Iterator[dict[str, Any]]:
    """A row for each variant, with its difference from the first."""
    for result in comparison.results:
        gap, interval = comparison.difference(result, comparison.results[0])
        low, high = interval or (None, None)
        row = result.variant.fields() | result.figures | {"difference": gap, "low": low, "high": high}
        yield {key: plain(value) for key, value in row.items()}


def as_text(comparison: Comparison) -> str:
    say, results = Wording(), comparison.results
    undefined = {
        say("compare.undefined", variant=r.variant, name=say.term(name), figure=say.figure(value))
        for r in results
        for name, value in r.figures.items()
        if np.isnan(value)
    }
    criteria = Section(
        say(
            "compare.title",
            n=comparison.n,
            folds=comparison.folds,
            bias=comparison.bias,
            seed=comparison.seed,
        ),
        [say("compare.method"), *map(say.term, results[0].figures)],
        [[str(r.variant), *(say.figure(float(value)) for value in r.figures.values())] for r in results],
        sorted(undefined),
    )
    differences = Section(
        say("compare.differences", name=say.term(comparison.judged)),
        ["", say("audit.difference"), say("audit.interval"), say("compare.better")],
    )
    for result, other in comparison.pairs():
        gap, interval = comparison.difference(result, other)
        clear = interval and (interval.low > 0 or interval.high < 0)
        better = str((result if gap > 0 else other).variant) if clear else say("compare.unclear")
        name = f"{result.variant} - {other.variant}"
        differences.rows.append(
            [name, say.figure(float(gap), "+z.3f"), say.interval(interval, "+z.3f"), better]
        )
    return render([criteria, differences] if differences.rows else [criteria])
