"""Assessing a batch of texts. Essays are read twice: first beside each other, and then one by one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clsi.answers.grading import AnswerMethod
from clsi.errors import ClsiError
from clsi.essays.flags.passages import Passage, without
from clsi.essays.flags.relevance import Relevance
from clsi.essays.marker import EssayMarker
from clsi.essays.rereading import Rereader
from clsi.messages import Message
from clsi.model.classes import Classmates, classmates, flag_strays
from clsi.model.cohort import Cohort, glance
from clsi.model.model import Model, read
from clsi.processes import in_workers
from clsi.progress import progress
from clsi.scales.batch import in_batches
from clsi.scales.results import Assessment
from clsi.storage.spool import spool
from clsi.text.prompts import prompt_key
from clsi.threads import in_threads, one_blas_thread

Texts = tuple[list[str], list[str]]  # and their prompts


class _Part(NamedTuple):
    first: int
    assessments: list[Assessment]
    classes: list[Classmates]  # under the prompts that the model cannot judge


def assess(
    model: Model,
    texts: Iterable[tuple[str, str | None]],
    explain: bool = False,
    jobs: int | None = None,
    names: Sequence[str] = (),
    stock: Sequence[str] = (),
    labels: Sequence[str] = (),
    rated: bool = False,
    apart: bool = False,
) -> Iterator[Assessment]:
    """Assess (text, prompt) pairs, holding only a few texts at a time. All are read before the first result.

    `names` has the texts' ids, or empty ones, and is read once all the texts have been. So is `labels`,
    which flags then call them by. Passages of `stock` earn nothing. `rated` promises that a second reader's
    ratings will follow. With `apart`, each text gets what it would get alone.
    """
    if model.reader_terms and not rated:
        raise ClsiError(Message("reader.needed", name=model.reader_terms.reader))
    keyed, method = in_batches((text, prompt_key(prompt)) for text, prompt in texts), model.method
    if model.settings.encoder or (isinstance(method, AnswerMethod) and method.is_neural):
        jobs = 1  # torch has threads of its own
    with one_blas_thread():
        if model.analyser:
            yield from _assess_essays(model, keyed, explain, jobs, names, stock, labels, apart)
            return
        parts = in_threads(lambda part: model.assess_batch(read(None, *part), explain), keyed, jobs)
        yield from [one for part in progress(parts, Message("progress.scoring"), size=len) for one in part]


def _assess_essays(
    model: Model,
    batches: Iterable[Texts],
    explain: bool,
    jobs: int | None,
    names: Sequence[str],
    stock: Sequence[str],
    labels: Sequence[str],
    apart: bool,
) -> Iterator[Assessment]:
    model, analyser = _blind_to_the_class(model) if apart else model, model.analyser
    assert analyser and model.copies
    with spool() as waiting:

        def spooled() -> Iterator[list[str]]:
            for batch in batches:
                waiting.add(batch, sum(map(len, batch[0])))
                yield batch[0]

        glances = list(in_workers(lambda texts: glance(analyser, model.passages, texts), spooled(), jobs))
        if not glances:
            return
        firsts = np.cumsum([0, *(len(one.digests) for one in glances)]).tolist()
        cohort = Cohort(glances, names, model.copies, model.passages, model.register, stock, labels, apart)
        del glances
        again = zip(firsts[:-1], waiting, strict=True)
        done = in_workers(lambda item: _assess_part(model, cohort, *item, explain), again, jobs)
        # From the first essay that may be a stray, results wait for the rest of its class.
        classes, held = list[Classmates](), dict[int, Assessment]()
        for part in progress(done, Message("progress.scoring"), firsts[-1], lambda one: len(one.assessments)):
            classes += part.classes if model.strays else []
            if classes:
                held.update(enumerate(part.assessments, part.first))
            else:
                yield from part.assessments
    if model.strays and classes:
        usual = model.norms[0][Relevance].shares(len(analyser.decoder.wfst.graph.unigrams))
        flag_strays(analyser, model.strays, classes, held, usual)
    yield from held.values()


def _blind_to_the_class(model: Model) -> Model:
    """With no strays, and no flag that one essay gets because of the others in its batch."""
    by_prompt = {}
    for prompt, own in model.by_prompt.items():
        assert isinstance(own.marker, EssayMarker)
        norms = replace(own.marker.norms, flags=[flag.alone() for flag in own.marker.norms.flags])
        by_prompt[prompt] = replace(own, marker=replace(own.marker, norms=norms))
    return replace(model, by_prompt=by_prompt, strays=None)


def _assess_part(model: Model, cohort: Cohort, first: int, batch: Texts, explain: bool) -> _Part:
    assert model.analyser
    analyser = replace(model.analyser, decoder=Rereader.of(model.analyser.decoder))
    model, (texts, prompts) = replace(model, analyser=analyser), batch
    rows = np.arange(first, first + len(texts))
    passages = cohort.passages(analyser.normalise(texts), prompts, rows)
    uncounted: list[list[Passage]] = [[] for _ in texts]
    if model.passages and analyser.drops_repeats:  # the paper's methods score what is written
        uncounted = list(map(cohort.uncounted, rows.tolist(), passages))
    essays = analyser.read(list(map(without, texts, uncounted)), prompts)
    assessments = model.assess_batch(essays, explain, wary=True)
    for row, assessment, found, cut in zip(rows.tolist(), assessments, passages, uncounted, strict=True):
        if cut and assessment.flags:
            cohort.recount(assessment, int(essays.lengths[row - first]))
        cohort.flag(assessment, row, found)
        if explain and assessment.estimates:
            cohort.explain(assessment, cut)
    known = {prompt for norms in model.norms for prompt, keys in norms[Relevance].key_words.items() if keys}
    return _Part(first, assessments, classmates(analyser, essays, first, set(prompts) - known - {""}))
