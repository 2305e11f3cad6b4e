"""What raised and lowered a score, in a teacher's words. The points are the model's own terms."""

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.features.profile import GROUPS
from clsi.essays.features.sparse import Rows
from clsi.essays.features.structure import Length
from clsi.essays.space import Space
from clsi.essays.svm import Svm
from clsi.essays.views import Projection
from clsi.messages import Message
from clsi.scales.results import Influence, Note

_SMALLEST = 0.005  # of the scale's span; a smaller influence is not worth a line
_EXAMPLES = 4


_QUOTED = {group.name: group.quoted for group in GROUPS}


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
                measure, unit = _QUOTED.get(code, Length.quoted)
                value, usual = round(unit(essays.profile[measure][row])), round(unit(medians[measure]))
                message = Message(f"reasons.{code}", value=value, usual=usual)
                if code == "wording" and examples[row]:
                    message = Message("common.labelled", label=message, text=examples[row])
                influences.append(Influence(Note.of(code, message), round(float(values[row]), 4)))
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
