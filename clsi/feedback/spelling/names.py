"""People's names, as a rival reading: is a run of characters likelier as a name than as mended words?"""

import functools

import numpy as np

from clsi.text.characters import code_points
from clsi.text.normalise import Normalised
from clsi.wfst.confusions import TABLES
from clsi.wfst.decoder import Paths

NO_NAME = -8.0  # the lowest lead
_LAST_CODE = 0xFFFF
_COMPOUND_SURNAMES = (
    "欧阳 司马 上官 诸葛 司徒 皇甫 慕容 夏侯 东方 令狐 端木 尉迟 公孙 长孙 宇文 南宫 轩辕 申屠 西门 独孤"
)
_TITLES = "老师 经理 医生 大夫 校长 主任 教练 师傅 阿姨 叔叔 伯伯 爷爷 奶奶 大爷 大妈 警官 老板"
# All in log10. How likely a name is: anywhere, after a character that often leads one, and after a modifier.
_ANYWHERE, _LED, _MODIFIED = -2.4, -1.6, -4.5
_LEADS = '，。！？；：、"…和跟与同给对向被让把叫是学桌友长师生员妹姐哥弟家'
_MODIFIERS = "很太更最挺不没常别真好多么一"
_COMPOUND, _NO_SURNAME, _ONE_GIVEN, _UNUSUAL_GIVEN = -3.0, -1.5, -0.5, -5.3
_COMMON_SURNAME = -3.05
_USUAL_GIVEN, _USES, _RECURRING = -3.0, 3, 2.5  # 祥子: a pair of such characters, so often, gains so much
_CUT = 1.0  # charged for each written word that a name would cut into
_SURE = 2.5  # a full name with this lead vouches for its given name throughout the text


@functools.cache
def _tables() -> tuple[np.ndarray, np.ndarray]:
    """By code point: the log10 probability as a surname, and in a given name."""
    surnames, given = np.full(_LAST_CODE + 1, -np.inf), np.full(_LAST_CODE + 1, -np.inf)
    given[ord("一") : ord("鿿")] = _UNUSUAL_GIVEN
    given[code_points("的了是在们这那我你他她它吗呢吧啊着也就都很不没把被")] = -np.inf
    for line in (TABLES / "names.tsv").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            char, *weights = line.split("\t")
            for table, weight in zip((surnames, given), weights, strict=True):
                table[ord(char)] = float(weight) if weight else table[ord(char)]
    return surnames, given


def name_leads(text: Normalised, paths: Paths) -> np.ndarray:
    """For each character, what the likeliest name over it adds to the text's log10 probability."""
    size, steps = len(text.chars), paths.steps
    codes = np.pad(np.minimum(text.chars, _LAST_CODE), (0, 4))
    surnames, given = (table[codes] for table in _tables())
    pairs = codes[:-1].astype(np.int64) << 16 | codes[1:]
    compound = np.where(np.isin(pairs[:size], _pairs(_COMPOUND_SURNAMES)), _COMPOUND, -np.inf)
    single, double = given[:-1] + _ONE_GIVEN, given[:-1] + given[1:]
    names = {
        2: np.maximum(surnames[:size] + single[1 : size + 1], _NO_SURNAME + double[:size]),
        3: np.maximum(surnames[:size] + double[1 : size + 1], compound + single[2 : size + 2]),
        4: compound + double[2 : size + 2],
    }
    owned = np.repeat(np.arange(len(text.traditional)), np.diff(text.text_bounds)) << 32 | pairs[:size]
    _, kinds, counts = np.unique(owned, return_inverse=True, return_counts=True)
    usual = np.minimum(given[:size], given[1 : size + 1]) > _USUAL_GIVEN
    names[2] += _RECURRING * (usual & (counts[kinds] >= _USES))
    lengths, starts = steps["end"] - steps["start"], np.arange(size)
    totals = np.append(0, np.cumsum(np.repeat(paths.punished(2) / lengths, lengths), dtype=np.float64))
    cuts = np.full(size + 1, _CUT)
    cuts[steps["start"]] = cuts[size] = 0
    limits = np.repeat(text.sentence_bounds[1:], np.diff(text.sentence_bounds))
    openings, leads, by_length = _openings(text) - cuts[:-1], np.full(size + 4, NO_NAME), {}
    for length, weights in names.items():
        ends = np.minimum(starts + length, size)
        lead = weights + openings - cuts[ends] - (totals[ends] - totals[:-1])
        by_length[length] = lead = np.where(starts + length <= limits, lead, NO_NAME)
        for shift in range(length):
            leads[shift : shift + size] = np.maximum(leads[shift : shift + size], lead)
    known = np.flatnonzero(np.isin(owned, owned[np.flatnonzero(by_length[3] > _SURE) + 1]))
    leads[known], leads[known + 1] = np.maximum(leads[known], _SURE), np.maximum(leads[known + 1], _SURE)
    titled = (
        (surnames[:size] > _COMMON_SURNAME) & np.isin(pairs[1 : size + 1], _pairs(_TITLES)) & (cuts[:-1] == 0)
    )
    return np.where(titled & (starts + 3 <= limits), -NO_NAME, leads[:size].round(4))


def _pairs(words: str) -> list[int]:
    return [ord(word[0]) << 16 | ord(word[1]) for word in words.split()]


def _openings(text: Normalised) -> np.ndarray:
    """The log10 probability that a name starts at each place."""
    before = np.roll(text.chars, 1)
    before[text.sentence_bounds[:-1]] = ord("。")
    kinds = [np.isin(before, code_points(chars)) for chars in (_LEADS, _MODIFIERS)]
    return np.select(kinds, [_LED, _MODIFIED], _ANYWHERE)
