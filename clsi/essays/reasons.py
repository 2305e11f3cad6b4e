"""What a reason may say. Each counts or quotes the essay as it was written, so that a teacher can check it.

A cause is told whether it raised the score. It gives None where the essay does not plainly show it, or where
she would read it as pointing the other way.
"""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.features.phrases import SIZE, dictionary_phrases
from clsi.essays.flags.disfluency import Disfluency
from clsi.essays.flags.norms import Norms
from clsi.essays.flags.pauses import uncalled_for
from clsi.essays.flags.stuffing import LooseIdioms
from clsi.feedback.spelling.lexicon import MODIFIERS, VERBS, lexicon
from clsi.messages import Message
from clsi.text.characters import code_points
from clsi.wfst.transducer import Wfst

_EXAMPLES = 4
_EXCERPT = 16  # characters
_SHORTEST_PARAGRAPH = 8  # characters; a shorter line is a greeting or a signature
_CLEARLY = 1.15  # times the typical figure, or that over the essay's
_RARE, _EVERYDAY = (1.3, 2.6), 4.5  # log10 of a word's count in the dictionary; a rarer one may be no word
_RARE_IN_LM = -4.6
_TOPICAL = (3, *VERBS, 10)  # nouns, verbs and adjectives
_SENTENCE = re.compile(r"[^。！？!?；;\n]*\w[^。！？!?；;\n]*(?:[。！？!?；;]+[”’」』]*)?")
_QUOTATION = re.compile(r'[“「"]([^“”「」"\n]{8,})[”」"]')
_MARKS = ("，,", "。", "！!", "？?", "、", '“「"', "：:", "；;", "…", "《", "—", "（(")  # each kind's forms


@dataclass
class Examined:
    """One essay, beside what is typical of the training essays."""

    analysis: Analysis
    norms: Norms
    wfst: Wfst

    @property
    def text(self) -> str:
        return str(self.analysis.texts[0])

    def measured(self, name: str) -> float:
        return float(self.analysis.profile[name][0])

    def usual(self, name: str) -> int:
        """The typical count, of a measure that is its logarithm."""
        return round(math.exp(self.norms.medians[name]))

    @cached_property
    def sentences(self) -> list[str]:
        return ["".join(sentence.split()) for sentence in _SENTENCE.findall(self.text)]

    @cached_property
    def words(self) -> dict[str, int]:
        """Those of two characters or more, as written, with their ids in the language model."""
        words = self.analysis.words
        written = (
            (self.text[int(start) :][: len(self.wfst.words[word])], word)
            for word, start in zip(words.ids.tolist(), words.values.tolist(), strict=True)
            if word and len(self.wfst.words[word]) > 1
        )
        return {form: word for form, word in written if form.isalpha()}

    def content_words(self, parts: tuple[int, ...]) -> dict[str, float]:
        """The words of two characters that are these parts of speech, with their log10 frequencies."""
        forms = [form for form in self.words if len(form) == 2]
        chars = code_points("".join(self.wfst.words[self.words[form]] for form in forms)).reshape(-1, 2)
        entries = zip(forms, lexicon().part(chars), lexicon().frequency(chars), strict=True)
        return {form: float(frequency) for form, part, frequency in entries if part in parts}


def _excerpt(passage: str) -> str:
    passage = "".join(passage.split())
    return passage if len(passage) <= _EXCERPT + 2 else passage[:_EXCERPT].rstrip("，、。.…") + "……"


def _examples(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys("".join(word.split()) for word in words))[:_EXAMPLES]


def _length(essay: Examined, raised: bool) -> Message | None:
    value, usual = int(essay.analysis.shown_lengths[0]), essay.usual("length.characters")
    repeats = essay.analysis.repeated[0] > 0.05
    value = int(essay.analysis.lengths[0]) if repeats else value
    if not (value > _CLEARLY * usual if raised else usual > _CLEARLY * value):
        return None
    key = "long" if raised else "short_without_repeats" if repeats else "short"
    return None if raised and repeats else Message(f"causes.{key}", value=value, usual=usual)


def _paragraphs(essay: Examined, raised: bool) -> Message | None:
    count, usual = int(essay.analysis.lines[0]), essay.usual("paragraphs.count")
    if count != round(math.exp(essay.measured("paragraphs.count"))):  # she might count otherwise
        return None
    if count > usual and min(map(len, essay.text.split())) < _SHORTEST_PARAGRAPH:
        return None
    if raised:
        return (
            Message("causes.paragraphed", count=count, usual=usual)
            if 1.4 * usual <= count < 2 * usual
            else None
        )
    if 1.5 * count <= usual:
        return Message("causes.few_paragraphs", count=count, usual=usual)
    return Message("causes.many_paragraphs", count=count, usual=usual) if count >= 2 * usual + 2 else None


def _longest_sentence(essay: Examined, raised: bool) -> Message | None:
    longest, usual = max(essay.sentences, key=len, default=""), essay.usual("sentences.longest_sentence")
    if raised or len(longest) < max(_CLEARLY * usual, 70):
        return None
    return Message("causes.long_sentence", value=len(longest), passage=_excerpt(longest))


def _short_sentences(essay: Examined, raised: bool) -> Message | None:
    value = round(sum(map(len, essay.sentences)) / max(len(essay.sentences), 1))
    usual = essay.usual("sentences.sentence")
    if raised or value > min(usual / _CLEARLY, 20) or len(essay.sentences) < 4:
        return None
    return Message("causes.short_sentences", value=value, usual=usual)


def _kinds_of_marks(essay: Examined, raised: bool) -> Message | None:
    used = [mark[0] for forms in _MARKS if (mark := re.search(f"[{forms}]", essay.text))]
    usual, marks = essay.norms.medians["punctuation.variety"], " ".join(used)
    if raised:
        varied = essay.measured("punctuation.variety") >= usual + 2
        return Message("causes.many_marks", count=len(used), marks=marks) if varied else None
    return Message("causes.few_marks", marks=marks) if 0 < len(used) <= min(max(usual - 1, 2), 3) else None


def _quotations(essay: Examined, raised: bool) -> Message | None:
    if raised and (quoted := _QUOTATION.findall(essay.text)):
        return Message("causes.quotes", passage=_excerpt(max(quoted, key=len)))
    bare = not re.search('[“”「」"‘’]', essay.text) and essay.norms.medians["punctuation.quote"] > 0
    return Message("causes.no_quotes") if bare and not raised else None


def _commas(essay: Examined, raised: bool) -> Message | None:
    commas, ends = (
        len(re.findall("[，,]", essay.text)),
        len(re.findall(r"[。！？!?；;]+|\.+(?!\d)", essay.text)),
    )
    if raised or commas < 4 * max(ends, 2):
        return None
    return Message("causes.commas", commas=commas, ends=ends)


def _idioms(essay: Examined, raised: bool) -> Message | None:
    fours = {form: essay.wfst.words[word] for form, word in essay.words.items() if len(form) == SIZE}
    if not raised or not fours:
        return None
    keys = code_points("".join(fours.values())).astype("<u2").view("<u8")
    idioms = [
        form for form, known in zip(fours, np.isin(keys, dictionary_phrases("i")), strict=True) if known
    ]
    return Message("causes.idioms", words=_examples(idioms)) if len(idioms) > 1 else None


def _rare_words(essay: Examined, raised: bool) -> Message | None:
    if not raised:
        return None
    frequencies = essay.content_words((*VERBS, *MODIFIERS))  # not nouns, which the topic brings
    words = [
        word
        for word in sorted(frequencies, key=frequencies.__getitem__)
        if _RARE[0] < frequencies[word] < _RARE[1]
        and essay.wfst.graph.unigrams[essay.words[word]] < _RARE_IN_LM
    ]
    return Message("causes.rare_words", words=_examples(words)) if len(words) >= _EXAMPLES else None


def _sameness(essay: Examined, raised: bool) -> Message | None:
    word = max(essay.words, key=essay.text.count, default="")
    count = essay.text.count(word)
    if raised or not word or count < max(6, len(essay.text) / 50):
        return None
    return Message("causes.sameness", word=word, count=count)


def _theme(essay: Examined, raised: bool) -> Message | None:
    words = essay.content_words(_TOPICAL) if raised else {}
    uses = {word: sum(word in one for one in essay.sentences) for word in words if words[word] < _EVERYDAY}
    word, total = max(uses, key=uses.__getitem__, default=""), len(essay.sentences)
    if not word or uses[word] < max(5, total / 3):
        return None
    return Message("causes.theme", word=word, count=uses[word], total=total)


def _grammar(essay: Examined, raised: bool) -> Message | None:
    from clsi.feedback.checker import Checker

    if raised:
        return None
    (feedback,) = Checker(essay.wfst, jobs=1, writers="learner").check([essay.text])
    errors = [edit for edit in feedback.edits if edit.type not in ("character", "punctuation")]
    if len(errors) < 2:
        return None
    surest = max(errors, key=lambda edit: edit.confidence)
    return Message("causes.grammar", count=len(errors), passage=_around(essay.text, surest.start, 8))


def _around(text: str, place: int, reach: int) -> str:
    """The characters on both sides of `place`, but none past a mark."""
    before, after = text[max(place - reach, 0) : place], text[place + 1 : place + 1 + reach]
    return re.split(r"\W", before)[-1] + text[place : place + 1] + re.split(r"\W", after)[0]


class Cause(NamedTuple):
    aspect: str
    measures: tuple[str, ...]  # the starts of their names
    describe: Callable[[Examined, bool], Message | None]


CAUSES = (
    Cause("length", ("",), _length),
    Cause("paragraphs", ("",), _paragraphs),
    Cause("sentences", ("longest_sentence", "sentence"), _longest_sentence),
    Cause("sentences", ("sentence",), _short_sentences),
    Cause(
        "punctuation", ("variety", "excl", "question", "enum", "semi", "ellipsis", "dash"), _kinds_of_marks
    ),
    Cause("punctuation", ("quote", "colon"), _quotations),
    Cause("punctuation", ("comma", "full_stop"), _commas),
    Cause("vocabulary", ("idiom",), _idioms),
    Cause("vocabulary", ("rar", "distinct_rarity"), _rare_words),
    Cause("vocabulary", ("variety", "root_variety", "character_variety"), _sameness),
    Cause("cohesion", ("theme",), _theme),
    Cause("errors", ("",), _grammar),
)


def _wrong_characters(essay: Examined) -> Message:
    starts, text = essay.analysis.words.values.astype(int), essay.text
    words = []
    for slip in essay.analysis.slips.ids.tolist():
        index = np.searchsorted(starts, slip, "right") - 1
        start, size = starts[index], len(essay.wfst.words[essay.analysis.words.ids[index]])
        words.append(text[start : start + size] if size > 1 else _around(text, slip, 2))
    return Message("penalties.wrong_characters", words=_examples(words))


def _too_short(essay: Examined) -> Message:
    return Message("penalties.too_short", value=int(essay.analysis.lengths[0]))


def _disfluent(essay: Examined) -> Message:
    return Message("penalties.disfluent", share=max(essay.norms[Disfluency].fluency(essay.analysis)[0], 0))


def _loose_idioms(essay: Examined) -> Message:
    spans = essay.norms[LooseIdioms].spans(essay.analysis, essay.wfst.graph.unigrams, 0)
    words = _examples(essay.text[start:end] for start, end in spans)
    return Message("penalties.loose_idioms", count=len(spans), words=words)


def _odd_marks(essay: Examined) -> Message:
    marks = [essay.text[start] for start, _ in next(uncalled_for([essay.text]))]
    return Message("penalties.odd_marks", count=len(marks), marks=" ".join(dict.fromkeys(marks)))


PENALTIES: dict[str, Callable[[Examined], Message]] = {
    "wrong_characters": _wrong_characters,
    "too_short": _too_short,
    "disfluent": _disfluent,
    "loose_idioms": _loose_idioms,
    "odd_marks": _odd_marks,
}
