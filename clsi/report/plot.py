"""A comparison as a picture: a panel for each criterion and a line for each method, as in the paper."""

import logging
import warnings
from itertools import cycle
from pathlib import Path

from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure

from clsi.evaluation.compare import Comparison
from clsi.files.outputs.receipts import output_file
from clsi.messages import Message
from clsi.report.wording import Wording

# matplotlib's own font has no Chinese. These come with Windows, macOS and Linux.
_CHINESE_FONTS = (
    "Microsoft YaHei",
    "SimHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Micro Hei",
)


def draw(comparison: Comparison, say: Wording) -> Figure:
    results = comparison.results
    names, setting = list(results[0].figures), results[0].variant.setting
    figure = Figure(figsize=(12, 6.5), layout="constrained")
    for place, name in enumerate(names, 1):
        panel = figure.add_subplot(2, (len(names) + 1) // 2, place, title=say.term(name))
        panel.set_xlabel(say(f"facts.{setting}") if setting else "")
        for method, marker in zip(dict.fromkeys(r.variant.method for r in results), cycle("os^Dv<>PX")):
            line = [r for r in results if r.variant.method == method]
            ticks = [str(r.variant.value if setting else method).replace("$", r"\$") for r in line]
            panel.plot(ticks, [r.figures[name] for r in line], marker=marker, label=method)
        panel.tick_params("x", labelrotation=30 if setting in (None, "lm") else 0)
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=9, frameon=False)
    return figure


def write_plot(path: Path, comparison: Comparison) -> None:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    fonts, say = [name for name in _CHINESE_FONTS if name in installed], Wording()
    if say.lang == "zh" and not fonts:
        logging.getLogger(__name__).warning(Message("compare.no_font"))
        say = Wording("en")
    with (
        output_file(path) as file,
        rc_context({"font.family": ["DejaVu Sans", *fonts]}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph")  # an LM's file name in a script that the fonts lack
        draw(comparison, say).savefig(file, format=path.suffix[1:].lower(), dpi=120)
