"""A comparison as a picture: a panel for each criterion and a line for each method, as in the paper."""

import warnings
from itertools import cycle
from pathlib import Path

from matplotlib.figure import Figure

from clsi.evaluation.compare import Comparison
from clsi.evaluation.wording import Wording
from clsi.storage.atomic import atomic_write


def draw(comparison: Comparison) -> Figure:
    results = comparison.results
    names, setting = list(results[0].figures), results[0].candidate.setting
    figure = Figure(figsize=(12, 6.5), layout="constrained")
    for place, name in enumerate(names, 1):
        panel = figure.add_subplot(2, 3, place, title=Wording().term(name), xlabel=setting)
        for method, marker in zip(dict.fromkeys(r.candidate.method for r in results), cycle("os^Dv<>PX")):
            line = [r for r in results if r.candidate.method == method]
            ticks = [str(r.candidate.value if setting else method).replace("$", r"\$") for r in line]
            panel.plot(ticks, [r.figures[name] for r in line], marker=marker, label=method)
        panel.tick_params("x", labelrotation=30 if setting in (None, "lm") else 0)
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=9, frameon=False)
    return figure


def write_plot(path: Path, comparison: Comparison) -> None:
    with atomic_write(path) as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # an LM's file name in a script that the font lacks
        draw(comparison).savefig(file, format=path.suffix[1:].lower(), dpi=120)
