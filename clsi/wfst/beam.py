"""The beam search: the compiled hot loop behind `Decoder`.

It moves through a sentence one character at a time. At each position it takes the words that end there,
extends the hypotheses that ended where each word starts, merges those that reach the same state, and
keeps the best. tests/wfst/test_decoder.py has the plain search that says what it must compute.
"""

from typing import NamedTuple

import numpy as np

from clsi.compiled import at, inlined, kernel, prefetch, wide
from clsi.lm.ngrams import END
from clsi.lm.trie import EMPTY, TARGET, VALUE, Lattice, find_arc
from clsi.wfst.transducer import INITIAL, Graph, advance, expect, last_word

LANES = 4  # sentences that are searched side by side
_ARC = [("order", "i4"), ("weight", "f4"), ("backoff", "f4")]
HYPOTHESIS = np.dtype([("score", "f8"), ("state", "i8"), ("previous", "i8"), ("start", "i4"), *_ARC])
CELL = np.dtype([("first", "i8"), ("last", "i8")])  # the hypotheses of one position, best first
# The end of a word, matched backwards as far as `start`, with characters substituted in it.
SUFFIX = np.dtype([("cost", "f8"), ("node", "i4"), ("start", "i4"), ("substitutions", "i8")])
STEP = np.dtype([("word", "i4"), ("start", "i4"), ("end", "i4"), *_ARC])
ENDING = np.dtype([("score", "f8"), ("backoff", "f8"), ("steps", "i8")])


class Beam(NamedTuple):
    width: int
    margin: float  # a hypothesis this far (log10) behind the best is dropped
    hypotheses: np.ndarray
    cells: np.ndarray  # that of position p in sentence s is p + s


class Substitutions(NamedTuple):
    """The confusing-character table, where and how it is used, and working space."""

    bounds: np.ndarray
    meant: np.ndarray
    costs: np.ndarray
    chars: np.ndarray
    doubted: np.ndarray  # the characters that may be changed
    most: int  # in one word
    caution: float  # added to the cost of each
    head_start: float  # one is not tried if its cost alone puts it this far behind
    suffixes: np.ndarray


@inlined
def _admit(hypotheses: np.ndarray, width: int, cell: np.record, score: float, state: int) -> int:
    """Make room in `cell`, in order of score. Returns the place, or EMPTY."""
    place = cell.first
    while place < cell.last and at(hypotheses, place).state != state:
        place += 1
    if place == cell.last and cell.last - cell.first < width:
        cell.last += 1
    else:
        place -= place == cell.last  # its rival: the one in the same state, or else the worst
        if at(hypotheses, place).score >= score:
            return EMPTY
    while place > cell.first and at(hypotheses, place - 1).score < score:
        hypotheses[place] = at(hypotheses, place - 1)
        place -= 1
    return place


@inlined
def _extend(
    graph: Graph, beam: Beam, sentence: int, word: int, start: int, end: int, cost: float, lead: float
) -> None:
    """Add `word` to each hypothesis that ends at `start`, and is at most `lead` behind once it has paid."""
    hypotheses, before, cell = (
        beam.hypotheses,
        at(beam.cells, start + sentence),
        at(beam.cells, end + sentence),
    )
    for previous in range(before.first, before.last):
        floor = at(hypotheses, cell.first).score - beam.margin if cell.last > cell.first else -np.inf
        score = at(hypotheses, previous).score - cost
        if score < floor + (beam.margin - lead):
            break
        state, weight, backoff, order = advance(graph, at(hypotheses, previous).state, word)
        score += weight + backoff
        place = EMPTY if score < floor else _admit(hypotheses, beam.width, cell, score, state)
        if place != EMPTY:
            new = at(hypotheses, place)
            new.score, new.state, new.previous, new.start = score, state, previous, start
            new.order, new.weight, new.backoff = order, weight, backoff


@inlined
def _wait(rules: Substitutions, waiting: int, node: int, start: int, cost: float, made: int) -> int:
    """Let a suffix wait for a substitution just before it, where one is allowed. Returns how many wait."""
    if made == rules.most or not rules.doubted[start - 1] or waiting == len(rules.suffixes):
        return waiting
    suffix = rules.suffixes[waiting]
    suffix.node, suffix.start, suffix.cost, suffix.substitutions = node, start, cost, made
    return waiting + 1


@inlined
def _substitute(graph: Graph, beam: Beam, rules: Substitutions, sentence: int, first: int, end: int) -> None:
    """Extend by the words that end at `end` and differ from what is written, which starts at `first`."""
    hypotheses, cells = beam.hypotheses, beam.cells[sentence:]
    waiting, node = wide(0), wide(0)
    for start in range(end, first, -1):
        waiting = _wait(rules, waiting, node, start, 0.0, 0)
        slot = find_arc(graph.trie, graph.trie_bloom, node, rules.chars[start - 1])
        if slot == EMPTY:
            break
        node = graph.trie[slot, TARGET]
    while waiting:
        waiting -= 1
        suffix = rules.suffixes[waiting]
        node, place, made = suffix.node, suffix.start - 1, suffix.substitutions + 1
        spent, written = suffix.cost + rules.caution, rules.chars[place]
        if written + 1 >= len(rules.bounds):
            continue
        # Most words have one or two characters, so they extend a hypothesis here or just before.
        source = max(
            at(hypotheses, at(cells, place).first).score,
            at(hypotheses, at(cells, max(place - 1, first)).first).score,
        )
        budget = source - spent - (at(hypotheses, at(cells, end).first).score - rules.head_start)
        for candidate in range(rules.bounds[written], rules.bounds[written + 1]):
            if rules.costs[candidate] > budget:
                break
            cost, start = spent + rules.costs[candidate], place
            lead = rules.head_start if cost > 0 else beam.margin
            slot = find_arc(graph.trie, graph.trie_bloom, node, wide(rules.meant[candidate]))
            while slot != EMPTY:
                word, longer = wide(graph.trie[slot, VALUE]), wide(graph.trie[slot, TARGET])
                while word != EMPTY:
                    _extend(graph, beam, sentence, word, start, end, cost, lead)
                    word = graph.homographs[word]
                if start == first:
                    break
                waiting = _wait(rules, waiting, longer, start, cost, made)
                start -= 1
                slot = find_arc(graph.trie, graph.trie_bloom, longer, rules.chars[start])


@inlined
def _expect_words(graph: Graph, beam: Beam, lattice: Lattice, sentence: int, end: int) -> None:
    """Start to load the arcs of the words that end here: waiting for memory is most of the search."""
    for entry in range(at(lattice.bounds, end - 1), at(lattice.bounds, end)):
        word, before = wide(at(lattice.words, entry)), at(beam.cells, at(lattice.starts, entry) + sentence)
        prefetch(graph.unigrams, word)
        prefetch(graph.histories, word)
        for previous in range(before.first, before.last):
            expect(graph, at(beam.hypotheses, previous).state, word)


@inlined
def _finish(graph: Graph, hypotheses: np.ndarray, cell: np.record, ending: np.record) -> int:
    """The hypothesis that is best once `</s>` is read."""
    best, ending.score = 0, -np.inf
    for final in range(cell.first, cell.last):
        _, weight, backoff, _ = advance(graph, at(hypotheses, final).state, END)
        if at(hypotheses, final).score + weight + backoff > ending.score:
            best, ending.score, ending.backoff = (
                final,
                at(hypotheses, final).score + weight + backoff,
                backoff,
            )
    return best


@inlined
def _trace(hypotheses: np.ndarray, best: int, end: int, steps: np.ndarray, states: np.ndarray) -> int:
    """Write the steps to `best`, and the state after each, to stop just before `end`. Counts them."""
    count, place = 0, end
    while best:
        count += 1
        hypothesis, step = at(hypotheses, best), at(steps, end - count)
        step.word, step.start, step.end = last_word(hypothesis.state), hypothesis.start, place
        step.order, step.weight, step.backoff = hypothesis.order, hypothesis.weight, hypothesis.backoff
        states[end - count] = hypothesis.state
        best, place = hypothesis.previous, hypothesis.start
    return count


@kernel
def search_sentences(
    graph: Graph,
    beam: Beam,
    lattice: Lattice,
    rules: Substitutions | None,
    bounds: np.ndarray,
    sentences: np.ndarray,
    steps: np.ndarray,
    states: np.ndarray,
    endings: np.ndarray,
) -> None:
    """`sentences` come longest first. A few take turns, so that one's arcs load while the others move on."""
    hypotheses, cells = beam.hypotheses, beam.cells
    hypotheses[0].score, hypotheses[0].state = 0.0, INITIAL
    for batch in range(0, len(sentences), LANES):
        used = 1
        for length in range(at(bounds, at(sentences, batch) + 1) - at(bounds, at(sentences, batch)) + 1):
            for lane in range(batch, min(batch + LANES, len(sentences))):
                sentence = at(sentences, lane)
                end = at(bounds, sentence) + length
                if end > at(bounds, sentence + 1):
                    break
                cell = at(cells, end + sentence)
                cell.first, cell.last = (used, used) if length else (0, 1)
                if length:
                    for entry in range(at(lattice.bounds, end - 1), at(lattice.bounds, end)):
                        word, start = wide(at(lattice.words, entry)), wide(at(lattice.starts, entry))
                        _extend(graph, beam, sentence, word, start, end, 0.0, beam.margin)
                    if rules is not None:
                        _substitute(graph, beam, rules, sentence, at(bounds, sentence), end)
                    while (
                        at(hypotheses, cell.last - 1).score < at(hypotheses, cell.first).score - beam.margin
                    ):
                        cell.last -= 1
                    used = cell.last
                if end < at(bounds, sentence + 1):
                    _expect_words(graph, beam, lattice, sentence, end + 1)
                else:
                    best = _finish(graph, hypotheses, cell, endings[sentence])
                    endings[sentence].steps = _trace(hypotheses, best, end, steps, states)
