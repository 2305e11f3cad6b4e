"""Assessing a batch of texts. Essays are read twice: first beside each other, and then one by one."""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from clsi.answers.grading import AnswerMethod
from clsi.essays.features.sparse import Rows
from clsi.essays.flags.passages import Passage, without
from clsi.essays.flags.relevance import Relevance
from clsi.essays.flags.strays import telling
from clsi.messages import Message
from clsi.model.cohort import Cohort, glance
from clsi.model.model import Model, read
from clsi.progress import progress
from clsi.scales.batch import in_batches
from clsi.scales.results import Assessment, flag
from clsi.storage.disk import scratch_space
from clsi.text.prompts import prompt_key
from clsi.threads import in_threads, one_blas_thread

_IN_MEMORY = 50_000_000  # bytes of texts; more wait in a private temporary file

Texts = tuple[list[str], list[str]]  # and their prompts


class _Part(NamedTuple):
    assessments: list[Assessment]
    classes: dict[
        str, tuple[np.ndarray, Rows]
    ]  # by prompt that the model cannot judge: rows, and their words


def assess(
    model: Model,
    texts: Iterable[tuple[str, str | None]],
    explain: bool = False,
    jobs: int | None = None,
    names: Sequence[str] = (),
    stock: Sequence[str] = (),
) -> list[Assessment]:
    """Assess (text, prompt) pairs, holding only a few texts at a time.

    `names` has the texts' ids, or empty ones, and is read once all the texts have been.
    Passages of `stock` earn nothing.
    """
    keyed, method = in_batches((text, prompt_key(prompt)) for text, prompt in texts), model.method
    if model.settings.encoder or (isinstance(method, AnswerMethod) and method.is_neural):
        jobs = 1  # torch has threads of its own
    with one_blas_thread():
        if model.analyser:
            return _assess_essays(model, keyed, explain, jobs, names, stock)
        parts = in_threads(lambda part: model.assess_batch(read(None, *part), explain), keyed, jobs)
        return [one for part in progress(parts, Message("progress.scoring"), size=len) for one in part]


def _assess_essays(
    model: Model,
    batches: Iterable[Texts],
    explain: bool,
    jobs: int | None,
    names: Sequence[str],
    stock: Sequence[str],
) -> list[Assessment]:
    with scratch_space(), tempfile.SpooledTemporaryFile(_IN_MEMORY) as waiting:

        def spooled() -> Iterator[list[str]]:
            for batch in batches:
                pickle.dump(batch, waiting)
                yield batch[0]

        glances = list(in_threads(lambda texts: glance(model, texts), spooled(), jobs))
        if not glances:
            return []
        firsts = np.cumsum([0, *(len(one.digests) for one in glances)]).tolist()
        cohort = Cohort(model, glances, names, stock)
        del glances
        waiting.seek(0)
        again = ((first, pickle.load(waiting)) for first in firsts[:-1])
        done = in_threads(lambda item: _assess_part(model, cohort, *item, explain), again, jobs)
        parts = list(
            progress(done, Message("progress.scoring"), firsts[-1], lambda part: len(part.assessments))
        )
    assessments = [one for part in parts for one in part.assessments]
    _flag_strays(model, parts, assessments)
    return assessments


def _assess_part(model: Model, cohort: Cohort, first: int, batch: Texts, explain: bool) -> _Part:
    assert model.analyser
    texts, prompts = batch
    rows = np.arange(first, first + len(texts))
    passages = cohort.passages(texts, prompts, rows)
    uncounted: list[Sequence[Passage]] = [
        cohort.uncounted(*pair) for pair in zip(rows.tolist(), passages, strict=True)
    ]
    essays = model.analyser.read(list(map(without, texts, uncounted)), prompts)
    assessments = model.assess_batch(essays, explain)
    for row, assessment, found, cut in zip(rows.tolist(), assessments, passages, uncounted, strict=True):
        cohort.tell(assessment, row, found, cut if explain else ())
    classes = {}
    if model.strays:
        known = {
            prompt for norms in model.norms for prompt, keys in norms[Relevance].key_words.items() if keys
        }
        words = telling(essays.words, model.analyser.decoder.wfst.graph.unigrams)
        for prompt in set(prompts) - known - {""}:
            own = np.flatnonzero((essays.prompts == prompt) & essays.scorable)
            classes[prompt] = rows[own], words.where(words.values > 0).take(own)
    return _Part(assessments, classes)


def _flag_strays(model: Model, parts: list[_Part], assessments: list[Assessment]) -> None:
    classes = defaultdict(list)
    for part in parts:
        for prompt, own in part.classes.items():
            classes[prompt].append(own)
    for prompt, pieces in classes.items():
        assert model.strays and model.analyser
        rows, decoder = np.concatenate([rows for rows, _ in pieces]), model.analyser.decoder
        if len(rows) < model.strays.fewest_classmates:
            continue
        asked = decoder.decode(model.analyser.normalise([prompt])).steps["word"]
        astray = model.strays.find(
            Rows.join([words for _, words in pieces]), asked, len(decoder.wfst.graph.unigrams)
        )
        for row in rows[astray]:
            if all(note.code != "off_topic" for note in assessments[row].flags):
                assessments[row].flags.append(flag("off_topic", "off_topic_in_class"))
