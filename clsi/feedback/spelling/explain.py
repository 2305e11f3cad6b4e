"""What a pupil is told of a wrong character: the word that it belongs to, and why it is easily mistaken."""

from bisect import bisect_right

from clsi.feedback.spelling.alike import FAR_SOUND, HOMOPHONE, LOOK, SOUND
from clsi.feedback.spelling.lexicon import MODIFIERS, SET_PHRASE, VERBS, lexicon
from clsi.feedback.spelling.particles import PARTICLES
from clsi.text.characters import as_text, code_points
from clsi.text.normalise import Normalised
from clsi.wfst.decoder import Paths

_IDIOM = 4
_PARTICLE_RULES = {"的": "attribute", "地": "manner", "得": "complement"}
# Characters that are words by themselves, and whose difference the catalogue states.
_CONTRASTS = {
    frozenset(pair): key
    for key, pair in {
        "again": "在再",
        "sit": "坐座",
        "which": "那哪",
        "she": "他她",
        "it": "它他",
        "wear": "带戴",
        "resemble": "像象",
        "towards": "像向",
        "already": "已以",
        "self": "已己",
        "both": "既即",
        "tree": "棵颗",
        "picture": "幅副",
        "have": "有又",
        "question": "吗嘛",
    }.items()
}


def word_at(mended: Normalised, paths: Paths, place: int) -> tuple[str, str]:
    """The word that holds a place, and the word before it. An idiom that the LM lacks is one word too."""
    step = bisect_right(paths.steps["end"], place)
    start, end = paths.steps["start"][step], paths.steps["end"][step]
    before = as_text(mended.chars[paths.steps["start"][max(step - 1, 0)] : start])
    for first in range(max(end - _IDIOM, 0), min(start, len(mended.chars) - _IDIOM) + 1):
        if lexicon().part(mended.chars[None, first : first + _IDIOM])[0] == SET_PHRASE:
            return as_text(mended.chars[first : first + _IDIOM]), before
    return as_text(mended.chars[start:end]), before


def explanation(found: str, meant: str, kinds: int, word: str, before: str) -> tuple[str, dict[str, str]]:
    """A catalogue key and its parameters. `kinds` are the bits of the two characters' likeness."""
    if found in PARTICLES and meant in PARTICLES and _is_particle(meant, word, before):
        return f"spelling_rule.{_PARTICLE_RULES[meant]}", {}
    contrast = _CONTRASTS.get(frozenset(found + meant))
    if contrast and (len(word) == 1 or meant == "再"):
        return f"spelling_rule.{contrast}", {}
    if kinds & HOMOPHONE:
        likeness = "homophone"
    elif kinds & LOOK:
        likeness = "sound_and_shape" if kinds & SOUND & ~FAR_SOUND else "shape"
    else:
        likeness = "sound" if kinds else "listed"
    if len(word) == 1:
        return f"spelling_alone.{likeness}", {}
    return f"spelling_in_word.{likeness}", {"word": word}


def _is_particle(meant: str, word: str, before: str) -> bool:
    """Rather than a part of 觉得 or 目的, or the 得 that means "must"."""
    if meant != "得":
        doubled = len(word) > 2 and word.endswith(meant) and word[0] == word[1]
        misparted = word.startswith(meant) and (len(before) == _IDIOM or before[-1:] == before[-2:-1] != "")
        return word in (meant, "的话") or doubled or misparted  # the last is 淅淅沥沥地下着
    part = lexicon().part(code_points(before[-_IDIOM:])[None])[0]
    # jieba has 过 as a particle.
    return word == meant and (before == "过" or part in (*VERBS, *MODIFIERS[1:]))
