"""Frames in which grammar settles 的, 地 and 得.

Much of the text that the models learn from leaves these slips standing, so they are too shy of them.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clsi.feedback.spelling.lexicon import MODIFIERS, lexicon
from clsi.feedback.spelling.particles import PARTICLES
from clsi.text.characters import as_text, code_points
from clsi.text.normalise import Normalised
from clsi.wfst.decoder import Paths

_END = "(?:[，。！？；：…]|$)"


class Frame(NamedTuple):
    particle: str
    word: str  # a pattern for the whole word before the particle; empty for any adjective or adverb
    after: str  # a pattern for what follows it


FRAMES = {
    "degree": Frame(  # 跑得很快
        "得",
        "[跑走唱写做长过玩睡学考变飞跳笑哭来下打画骑游活干弹踢开吃]",
        "(?:很|真(?![事话相理心情迹])|太(?![阳极空])|挺|更|非常|特别|十分|越来越|那么|这么|不错"
        "|[不可]好|好(?![事人书戏球诗菜饭文作主办习朋东成消话歌画字梦棋]))"  # not 他做的好事
        f"[^的是有少，。]{{0,3}}{_END}",
    ),
    "result": Frame(  # 累得满头大汗
        "得",
        "[气累急吓冻疼痛热冷忙饿笑哭乐羞]|高兴|激动|感动|兴奋|紧张",
        "说不出|满[头脸]|直|要[命死]|不得了|不行|[让叫]人|浑身|[像连]|[^的]不[着了住拢]|团团|哇哇",
    ),
    "manner": Frame(  # 慢慢地走过来
        "地",
        "",
        "[说问答喊叫笑哭看望听想走跑跳飞唱坐站躺睡写读拿放点摇拍抱等流落][着了过起到进出向在下上]"
        f"|[说问答喊叫笑]道|[说问答喊叫想]{_END}"
        "|[给把向对从][我你他她]",
    ),
}
_ANY_FRAME = re.compile("|".join(frame.after for frame in FRAMES.values()))


def framed(text: Normalised, paths: Paths) -> Iterator[tuple[int, str]]:
    """The place of each particle that stands in a frame, and that frame's name."""
    starts, ends = paths.steps["start"], paths.steps["end"]
    alone = (ends - starts == 1) & np.isin(text.chars[starts], code_points(PARTICLES))
    alone[paths.sentence_bounds[:-1]] = False
    steps = np.flatnonzero(alone)
    limits = text.sentence_bounds[np.searchsorted(text.sentence_bounds, starts[steps], side="right")]
    string = as_text(text.chars)
    for first, place, limit in np.column_stack([starts[steps - 1], starts[steps], limits]).tolist():
        if not _ANY_FRAME.match(string, place + 1, limit):
            continue
        word, after = string[first:place], string[place + 1 : limit]
        for name, frame in FRAMES.items():
            if re.match(frame.after, after) and (
                re.fullmatch(frame.word, word) if frame.word else _modifies(word)
            ):
                yield place, name
                break


def _modifies(word: str) -> bool:
    if not 2 <= len(word) <= 4:
        return False
    return (word[-1] == word[-2] and word[-1] not in "爸妈爷奶哥姐弟妹叔舅姑婆宝太星娃") or (
        lexicon().part(code_points(word)[None])[0] in MODIFIERS
    )
