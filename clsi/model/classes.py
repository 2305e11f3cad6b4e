"""Essays beside the others on their prompt: who wrote about something else."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from clsi.essays.analysis import Analyser, Analysis
from clsi.essays.features.sparse import Rows, tally
from clsi.essays.flags.strays import StrayFinder
from clsi.scales.results import Assessment, flag


class Classmates(NamedTuple):
    """Some of the essays on one prompt."""

    prompt: str
    rows: np.ndarray
    words: Rows  # the distinct ones, with their counts


def classmates(analyser: Analyser, essays: Analysis, first: int, prompts: Iterable[str]) -> list[Classmates]:
    """For each of these prompts. The essays' rows count from `first`."""
    found = []
    for prompt in prompts:
        own = np.flatnonzero((essays.prompts == prompt) & essays.scorable)
        words = essays.words.take(own)
        counted = words._replace(values=np.ones_like(words.values))
        found.append(
            Classmates(prompt, first + own, tally(counted, len(analyser.decoder.wfst.graph.unigrams)))
        )
    return found


def flag_strays(
    analyser: Analyser,
    finder: StrayFinder,
    groups: Iterable[Classmates],
    assessments: list[Assessment] | dict[int, Assessment],
    usual: np.ndarray | None = None,
) -> None:
    """`usual` is the share of the training essays that have each word."""
    classes, decoder = defaultdict(list), analyser.decoder
    for group in groups:
        classes[group.prompt].append(group)
    for prompt, own in classes.items():
        rows = np.concatenate([group.rows for group in own])
        if len(rows) < finder.fewest_classmates:
            continue
        asked = decoder.decode(analyser.normalise([prompt])).steps["word"]
        words = Rows.join([group.words for group in own])
        for row in rows[finder.find(words, asked, decoder.wfst.graph.unigrams, usual)]:
            if all(note.code != "off_topic" for note in assessments[row].flags):
                assessments[row].flags.append(flag("off_topic", "off_topic_in_class"))
