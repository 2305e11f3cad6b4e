"""The flags that need no marks: a class is judged against itself."""

from collections.abc import Sequence

import numpy as np

from clsi.essays.analysis import Analyser, Analysis
from clsi.essays.flags.copies import CopyFinder
from clsi.essays.flags.length import Repetition, ShortForTheClass
from clsi.essays.flags.norms import Norms
from clsi.essays.flags.passages import PassageFinder
from clsi.essays.flags.strays import StrayFinder
from clsi.model.classes import classmates, flag_strays
from clsi.model.cohort import Cohort, glance
from clsi.scales.batch import in_batches
from clsi.scales.results import Assessment
from clsi.text.prompts import prompt_key


def flags_alone(
    analyser: Analyser, texts: Sequence[str], prompts: Sequence[str | None], names: Sequence[str] = ()
) -> list[Assessment]:
    """Copies, shared passages, repeats, and essays that are too short or off topic. There are no estimates.

    Essays with no prompt count as one class.
    """
    if not texts:
        return []
    keys, finder = list(map(prompt_key, prompts)), PassageFinder()
    unigrams = analyser.decoder.wfst.graph.unigrams
    essays = Analysis.join([analyser.read(*batch) for batch in in_batches(zip(texts, keys, strict=True))])
    flags, spans = Norms([ShortForTheClass(), Repetition()], {}).raised(essays, unigrams)
    assessments = [Assessment({}, own, spans=where) for own, where in zip(flags, spans, strict=True)]
    cohort = Cohort([glance(analyser, finder, texts)], names, CopyFinder(essays.sketches[:0]), finder)
    for row, passages in enumerate(cohort.passages(analyser.normalise(texts), keys, np.arange(len(texts)))):
        cohort.flag(assessments[row], row, passages)
    flag_strays(analyser, StrayFinder(), classmates(analyser, essays, 0, set(keys)), assessments)
    return assessments
