"""Which characters a reader would agree to sound or look alike: a stricter test than unihan.py's."""

import re
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import gaussian_filter
from unihan import Unihan, toneless

FONT = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")
_SIMPLIFIED_FACE, _PIXELS = 2, 32
_USUAL_READING = 0.03  # the least share of a character's uses
_LIKE_GLYPH, _LIKE_GLYPH_AND_CODE = 0.64, 0.42  # correlations of two pictures
_INITIAL_GROUPS = ("bp", "dt", "gkh", "zcsjqx", "fh", "ln", "lr", "mn", "ry")
_SYLLABLE = re.compile("([bpmfdtnlgkhjqxrzcsyw]?)h?(.*)")


class Likeness(Unihan):
    def toned(self, char: str) -> list[str]:
        """The readings in everyday use."""
        counted = [entry.rstrip(")").split("(") for entry in self.values("kHanyuPinlu", char)]
        total = sum(int(count) for _, count in counted)
        usual = [reading for reading, count in counted if int(count) >= _USUAL_READING * total]
        return super().toned(char) + usual

    def all_toned(self, char: str) -> set[str]:
        return {entry.partition(":")[2] for entry in self.values("kTGHZ2013", char)} | {*super().toned(char)}

    def near_sounds(self, char: str) -> list[str]:
        """Accents merge z and zh, -n and -ng, n and l, u and ü."""
        parts = [_parts(sound) for sound in self.sound(char)]
        return [initial.replace("l", "n") + final.removesuffix("g") for initial, final in parts]

    def far_sounds(self, char: str) -> list[str]:
        """One sound is off: the initial for one made in the same place, or one vowel of the final."""
        keys = []
        for initial, final in map(_parts, self.sound(char)):
            bare = re.sub("^i(?=[aeo])", "", final) if initial in "jqx" else final
            keys += [
                f"{group} {end}" for group in _INITIAL_GROUPS if initial in group for end in (final, bare)
            ]
            for place, letter in enumerate(final):
                if letter not in "ng":
                    keys.append(f"{initial} {final[:place]}?{final[place + 1 :]}")
            if final != "i" or initial not in "zcsr":  # the i of zi is another vowel
                keys += [f"{initial} ?{final}", f"{initial} {final}?"]
        return keys

    def rhymes_or_alliterates(self, first: str, second: str) -> bool:
        """Whether two syllables share their initial and a vowel, or their whole final."""
        pairs = product(*(map(_parts, self.sound(char)) for char in (first, second)))
        return any(a[1] == b[1] or (a[0] == b[0] and set(a[1]) & set(b[1]) - {"n", "g"}) for a, b in pairs)

    def likeness(self, chars: list[str]) -> np.ndarray:
        """A component counts only where it shows, and a like code only where the pictures are alike too."""
        alike, glyphs = super().likeness(chars), _glyph_correlations(chars)
        codes = ["".join(self.values("kCangjie", char)) for char in chars]
        component, shape = np.uint8(1 << 5), np.uint8(1 << 6)
        for a, b in zip(*np.nonzero(alike & component), strict=True):
            if glyphs[a, b] < _LIKE_GLYPH_AND_CODE and not _share_a_part(codes[a], codes[b]):
                alike[a, b] &= ~component
        alike[glyphs < _LIKE_GLYPH_AND_CODE] &= ~shape
        alike[glyphs >= _LIKE_GLYPH] |= shape
        np.fill_diagonal(alike, 0)
        return alike


def _parts(sound: str) -> tuple[str, str]:
    match = _SYLLABLE.fullmatch(toneless(sound).replace("v", "u"))
    assert match, "every part of the pattern is optional"
    return match[1] or "'", match[2]


def _share_a_part(first: str, second: str) -> bool:
    """By Cangjie codes, which spell a character from its first part to its last, and abridge a long part."""
    short, long = sorted((first, second), key=len)
    abridged = short[:2] + short[-1:] if len(short) > 3 else short
    return long.endswith((short[-2:], abridged)) or long.startswith((short[:3], short[:1] + short[-1:]))


def _glyph_correlations(chars: list[str]) -> np.ndarray:
    font = ImageFont.truetype(FONT, _PIXELS, _SIMPLIFIED_FACE)
    pictures = []
    for char in chars:
        picture = Image.new("L", (_PIXELS, _PIXELS))
        ImageDraw.Draw(picture).text((_PIXELS / 2, _PIXELS / 2), char, 255, font, "mm")
        pictures.append(gaussian_filter(np.array(picture, np.float32), 1.0).ravel())
    rows = np.array(pictures) - np.mean(pictures, axis=0)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows @ rows.T
