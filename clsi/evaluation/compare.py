"""Methods side by side on the same folds, with a paired interval for each difference in QWK."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from clsi.evaluation import metrics
from clsi.evaluation.metrics import Interval
from clsi.evaluation.output import plain, render
from clsi.evaluation.sections import Section
from clsi.evaluation.wording import Wording
from clsi.text.output import write_json, write_records, write_text


@dataclass(frozen=True)
class Candidate:
    """A method, with the value of the setting that is swept, if one is."""

    method: str
    setting: str | None = None
    value: int | str | None = None

    def __str__(self) -> str:
        return f"{self.method}, {self.setting} {self.value}" if self.setting else self.method

    def fields(self) -> dict[str, Any]:
        return {"method": self.method} | ({self.setting: self.value} if self.setting else {})


@dataclass
class Result:
    candidate: Candidate
    figures: dict[str, float]
    draws: np.ndarray  # the judged QWK in each resample; every candidate gets the same resamples


@dataclass
class Comparison:
    n: int
    folds: int
    bias: float
    seed: int
    judged: str  # the figure whose differences get intervals
    results: list[Result]

    def difference(self, result: Result, other: Result) -> tuple[float, Interval | None]:
        gap = result.figures[self.judged] - other.figures[self.judged]
        return gap, metrics.percentiles(result.draws - other.draws)

    def pairs(self) -> Iterator[tuple[Result, Result]]:
        """Every two methods at the same setting, and each method's later settings against its first."""
        first_value = self.results[0].candidate.value
        for a, b in combinations(self.results, 2):
            if a.candidate.value == b.candidate.value:
                yield a, b
            elif a.candidate.method == b.candidate.method and a.candidate.value == first_value:
                yield b, a


def compare(
    human: np.ndarray,
    machine: dict[Candidate, np.ndarray],
    prompts: np.ndarray | None,
    folds: int,
    bias: float,
    seed: int,
) -> Comparison:
    """Given `prompts` that each have their own scorer, the mean QWK per prompt is what is judged."""
    results = []
    for candidate, scores in machine.items():
        figures = metrics.criteria(human, scores, bias)
        if prompts is None:
            draws = metrics.resample(metrics.qwk, human, scores, seed=seed)
        else:
            columns = np.unique(prompts, return_inverse=True)[1], human, scores
            figures["mean_qwk_per_prompt"] = metrics.mean_qwk(*columns)
            draws = metrics.resample(metrics.mean_qwk, *columns, seed=seed)
        results.append(Result(candidate, figures, draws))
    return Comparison(
        len(human), folds, bias, seed, "qwk" if prompts is None else "mean_qwk_per_prompt", results
    )


def write_comparison(comparison: Comparison, format: str, path: Path | None) -> None:
    if format == "json":
        write_json(as_json(comparison), path)
    elif format == "table":
        write_text(as_text(comparison), path)
    else:
        write_records(as_records(comparison), format, path)


def as_json(comparison: Comparison) -> dict[str, Any]:
    results = [
        r.candidate.fields() | r.figures | {"interval": metrics.percentiles(r.draws)}
        for r in comparison.results
    ]
    differences = []
    for result, other in comparison.pairs():
        gap, interval = comparison.difference(result, other)
        sides = {"first": result.candidate.fields(), "second": other.candidate.fields()}
        differences.append(sides | {"difference": gap, "interval": interval})
    return plain(vars(comparison) | {"results": results, "differences": differences})


def as_records(comparison: Comparison) -> Iterator[dict[str, Any]]:
    """A row for each candidate, with its difference from the first."""
    for result in comparison.results:
        gap, interval = comparison.difference(result, comparison.results[0])
        low, high = interval or (None, None)
        row = result.candidate.fields() | result.figures | {"difference": gap, "low": low, "high": high}
        yield {key: plain(value) for key, value in row.items()}


def as_text(comparison: Comparison) -> str:
    say, results = Wording(), comparison.results
    judged = say.term(comparison.judged)
    criteria = Section(
        f"{comparison.n:,} texts in {comparison.folds} folds; "
        f"bias {comparison.bias:g}; seed {comparison.seed}",
        ["Method", *map(say.term, results[0].figures)],
        [[str(r.candidate), *(_number(value) for value in r.figures.values())] for r in results],
        sorted(
            {
                f"{r.candidate}: {say.term(name)} is {say.figure(value)}"
                for r in results
                for name, value in r.figures.items()
                if np.isnan(value)
            }
        ),
    )
    differences = Section(f"Differences in {judged}", ["", "Difference", "95% interval", "Better"])
    for result, other in comparison.pairs():
        gap, interval = comparison.difference(result, other)
        clear = interval and (interval.low > 0 or interval.high < 0)
        better = str((result if gap > 0 else other).candidate) if clear else "cannot tell"
        name = f"{result.candidate} - {other.candidate}"
        differences.rows.append([name, _number(gap, "+z.3f"), say.interval(interval, "+z.3f"), better])
    return render([criteria, differences] if differences.rows else [criteria])


def _number(value: float, style: str = "z.3f") -> str:
    return "undefined" if np.isnan(value) else format(value, style)
