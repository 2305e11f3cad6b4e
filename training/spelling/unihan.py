"""Which characters are alike, and in what way, according to Unicode's Unihan database."""

import bz2
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

KINDS = ("same tone", "same sound", "other reading", "near sound", "far sound", "component", "shape")
_FILES = ("Readings", "Variants", "DictionaryLikeData", "OtherMappings")
# Pinyin that accents merge, and then pinyin that learners mishear.
_NEAR = [("^([zcs])h", r"\1"), ("ng$", "n"), ("^[lr]", "n"), ("^f", "h"), ("v", "u")]
_FAR_INITIALS = [("^([zcs]h?|[jqx])", "z"), ("^p", "b"), ("^t", "d"), ("^k", "g"), ("ng$", "n"), ("v", "u")]
_FAR_FINALS = [("ng$", "n"), ("uo$|ou$|ao$", "o"), ("[uv]e$|ie$", "i"), ("[ae]i$", "e"), ("[uv]", "i")]


class Unihan:
    def __init__(self, folder: Path) -> None:
        self.fields: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for name in _FILES:
            with bz2.open(folder / f"Unihan_{name}.txt.bz2", "rt", encoding="utf-8") as file:
                for line in file:
                    if line.startswith("U+"):
                        code, field, value = line.rstrip("\n").split("\t")
                        self.fields[field][_char(code)] = value.split()

    def values(self, field: str, char: str) -> list[str]:
        return self.fields[field].get(char, [])

    def standard_characters(self) -> list[str]:
        """The Table of General Standard Chinese Characters (2013), commonest level first."""
        places = self.fields["kTGH"]
        return sorted(places, key=lambda char: int(places[char][0].partition(":")[2]))

    def toned(self, char: str) -> list[str]:
        return self.values("kMandarin", char)[:1]

    def sound(self, char: str) -> list[str]:
        return [toneless(reading) for reading in self.toned(char)]

    def readings(self, char: str) -> list[str]:
        listed = [entry.partition(":")[2] for entry in self.values("kTGHZ2013", char)]
        return [toneless(reading) for reading in listed + self.values("kMandarin", char)]

    def near_sounds(self, char: str) -> list[str]:
        return [_merge(sound, _NEAR) for sound in self.sound(char)]

    def far_sounds(self, char: str) -> list[str]:
        rules = enumerate((_FAR_INITIALS, _FAR_FINALS))
        return [f"{n}{_merge(sound, merges)}" for n, merges in rules for sound in self.sound(char)]

    def components(self, char: str) -> list[str]:
        """Phonetic classes, a simplified character inheriting those of its traditional forms."""
        forms = [char, *map(_char, self.values("kTraditionalVariant", char))]
        return [re.sub(r"\D", "", group) for form in forms for group in self.values("kPhonetic", form)]

    def shapes(self, char: str) -> list[str]:
        """The four-corner code, and the Cangjie code with each of its strokes left open."""
        keys = list(self.values("kFourCornerCode", char))
        for code in self.values("kCangjie", char):
            keys.append(code)
            if len(code) > 2:
                keys += [f"{code[:n]}?{code[n + 1 :]}" for n in range(len(code))] + [code[1:]]
        return keys

    def likeness(self, chars: list[str]) -> np.ndarray:
        """For each pair of `chars`, a bit for each of the `KINDS` in which they are alike."""
        keys: list[Callable[[str], Iterable[str]]] = [self.toned, self.sound, self.readings]
        keys += [self.near_sounds, self.far_sounds, self.components, self.shapes]
        alike = np.zeros((len(chars), len(chars)), np.uint8)
        for bit, keys_of in enumerate(keys):
            groups = defaultdict(list)
            for index, char in enumerate(chars):
                for key in set(keys_of(char)):
                    groups[key].append(index)
            for group in groups.values():
                alike[np.ix_(group, group)] |= 1 << bit
        np.fill_diagonal(alike, 0)
        return alike


def _char(code: str) -> str:
    return chr(int(code[2:], 16))


def toneless(reading: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFD", reading).replace("u\u0308", "v"))


def _merge(sound: str, merges: list[tuple[str, str]]) -> str:
    for pattern, merged in merges:
        sound = re.sub(pattern, merged, sound)
    return sound
