"""What raised and lowered a score, in a teacher's words. The points are the model's own terms."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clsi.scoring.analysis import Analysis
from clsi.scoring.results import Influence, Note
from clsi.scoring.space import Space
from clsi.scoring.sparse import Rows
from clsi.scoring.svm import Svm
from clsi.scoring.views import Projection

_SMALLEST = 0.005  # of the scale's span; a smaller influence is not worth a line
_EXAMPLES = 4


class _Aspect(NamedTuple):
    """A name in each language, with `{0}` for the essay's `measure` and `{1}` for the training median."""

    en: str
    zh: str
    measure: str = "length.characters"
    unit: Callable[[float], float] = math.exp


_ASPECTS = {
    "length": _Aspect("Length: {0} characters, where {1} is typical", "篇幅：{0}字，一般为{1}字"),
    "paragraphs": _Aspect(
        "Paragraphs and their sizes: {0}, where {1} is typical",
        "段落及其长短：{0}段，一般为{1}段",
        "paragraphs.count",
    ),
    "shape": _Aspect("How the length is spread over the paragraphs", "篇幅在各段之间的安排"),
    "sentences": _Aspect(
        "Sentences: {0} characters on average, where {1} is typical",
        "句子：平均{0}字，一般为{1}字",
        "sentences.sentence",
    ),
    "punctuation": _Aspect(
        "Punctuation: {0} kinds, where {1} is typical",
        "标点：用了{0}种，一般为{1}种",
        "punctuation.variety",
        float,
    ),
    "fluency": _Aspect(
        "Phrasing: {0}% of words are in an unfamiliar pairing, where {1}% is typical",
        "词语搭配：{0}%的搭配不常见，一般为{1}%",
        "fluency.unigram_share",
        lambda share: 100 * share,
    ),
    "vocabulary": _Aspect(
        "Vocabulary: {0} different words, where {1} is typical",
        "词汇：{0}个不同的词，一般为{1}个",
        "length.distinct_words",
    ),
    "wording": _Aspect("Choice of words, beside the marked essays", "与已评作文相比的用词"),
    "style": _Aspect("Overall style, beside the marked essays", "与已评作文相比的整体文风"),
    "meaning": _Aspect("Content and expression, as the encoder reads them", "编码器读出的内容与表达"),
    "prompt": _Aspect("How essays on this prompt were marked", "同题作文的一般得分"),
    "disfluent": _Aspect("Word order that does not read as Chinese", "语序不通"),
    "too_short": _Aspect(
        "Much too short: {0} characters, where {1} is typical", "篇幅过短：{0}字，一般为{1}字"
    ),
}


def explain(
    points: dict[str, np.ndarray],
    essays: Analysis,
    medians: dict[str, float],
    span: float,
    examples: list[list[str]],
) -> list[list[Influence]]:
    """For each essay, the aspects in `points` that moved its score, the largest first."""
    explained = []
    for row in range(len(essays)):
        influences = []
        for code, values in points.items():
            if abs(values[row]) > _SMALLEST * span:
                en, zh, measure, unit = _ASPECTS[code]
                figures = round(unit(essays.profile[measure][row])), round(unit(medians[measure]))
                en, zh = en.format(*figures), zh.format(*figures)
                if code == "wording" and examples[row]:
                    en, zh = f"{en}: {', '.join(examples[row])}", f"{zh}：{'、'.join(examples[row])}"
                influences.append(Influence(Note(code, en, zh), round(float(values[row]), 4)))
        explained.append(sorted(influences, key=lambda influence: -abs(influence.points or 0)))
    return explained


def telling_words(svm: Svm, essays: Analysis, directions: np.ndarray, words: list[str]) -> list[list[str]]:
    """The words of each essay that pull furthest in its direction through the CLSI space."""
    space = svm.views[0].space if svm.views and isinstance(svm.views[0], Projection) else None
    if not isinstance(space, Space):
        return [[] for _ in directions]
    rows: Rows = space.terms.weigh(essays.terms)
    pulls = (
        rows.values * (space.axes @ svm.coefficients[0][:, 0])[rows.ids] * np.sign(directions)[rows.owners()]
    )
    examples = []
    for start, end in zip(rows.bounds[:-1], rows.bounds[1:], strict=True):
        ranked = [entry for entry in np.argsort(-pulls[start:end]) + start if pulls[entry] > 0]
        named = (words[word] for word in space.terms.ids[rows.ids[ranked]])
        examples.append([word for word in named if len(word) > 1 and word.isalpha()][:_EXAMPLES])
    return examples
