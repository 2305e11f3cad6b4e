"""The beam search: the compiled hot loop behind `Decoder`.

It moves through a sentence one character at a time. At each position it finds the words that end there,
extends the hypotheses that ended where each word starts, merges those that reach the same state, and
keeps the best. tests/wfst/test_decoder.py has the plain search that says what it must compute.
"""

from typing import NamedTuple

import numpy as np

from clsi.compiled import inlined, kernel
from clsi.lm.ngrams import END, START, UNKNOWN
from clsi.wfst.arcs import EMPTY, TARGET, VALUE, find_arc
from clsi.wfst.transducer import INITIAL, Graph, advance, expect

LANES = 4  # sentences that are searched side by side
HYPOTHESIS = np.dtype([("score", "f8"), ("state", "i8"), ("word", "i4"), ("previous", "i4"), ("start", "i8")])
# The end of a word, matched backwards as far as `start`, with characters substituted in it.
SUFFIX = np.dtype([("cost", "f8"), ("node", "i4"), ("start", "i4"), ("substitutions", "i8")])
STEP = np.dtype(
    [("word", "i4"), ("start", "i4"), ("end", "i4"), ("order", "i4"), ("weight", "f4"), ("backoff", "f4")]
)
ENDING = np.dtype([("score", "f8"), ("backoff", "f8"), ("steps", "i8")])


class Search(NamedTuple):
    """Settings, the confusing-character table, and working space."""

    beam: int
    margin: float  # a hypothesis this far (log10) behind the best is dropped
    head_start: float  # a substitution is not tried if its cost alone puts it this far behind
    substitutions: int  # the most in one word
    caution: float  # added to the cost of each
    bounds: np.ndarray
    meant: np.ndarray
    costs: np.ndarray
    hypotheses: np.ndarray  # those of position p, best first, start at `firsts[p]`
    firsts: np.ndarray
    suffixes: np.ndarray


@inlined
def _best_score(search: Search, position: int) -> float:
    return search.hypotheses[search.firsts[position]].score


@inlined
def _admit(search: Search, first: int, last: int, score: float, state: int) -> tuple[int, int]:
    """Make room, in order of score, among the hypotheses `first:last`. Returns the place and the new end."""
    hypotheses = search.hypotheses
    place = first
    while place < last and hypotheses[place].state != state:
        place += 1
    if place == last and last - first < search.beam:
        last += 1
    else:
        place = min(place, last - 1)  # its rival: the one in the same state, or else the worst
        if hypotheses[place].score >= score:
            return EMPTY, last
    while place > first and hypotheses[place - 1].score < score:
        hypotheses[place] = hypotheses[place - 1]
        place -= 1
    return place, last


@inlined
def _extend(graph: Graph, search: Search, word: int, start: int, cost: float, first: int, last: int) -> int:
    """Add `word` to each hypothesis that ends at `start`. Returns the new end of `first:last`."""
    hypotheses = search.hypotheses
    for previous in range(search.firsts[start], search.firsts[start + 1]):
        floor = hypotheses[first].score - search.margin if last > first else -np.inf
        score = hypotheses[previous].score - cost
        if score < floor + (search.margin - search.head_start if cost > 0 else 0):
            break
        state, weight, backoff, _ = advance(graph, hypotheses[previous].state, word)
        score += weight + backoff
        if score < floor:
            continue
        place, last = _admit(search, first, last, score, state)
        if place != EMPTY:
            new = hypotheses[place]
            new.score, new.state, new.word, new.previous, new.start = score, state, word, previous, start
    return last


@inlined
def _follow(
    graph: Graph,
    search: Search,
    chars: np.ndarray,
    slot: int,
    start: int,
    cost: float,
    substitutions: int,
    first: int,
    last: int,
    waiting: int,
) -> tuple[int, int]:
    """From the trie arc in `slot`, which reads position `start`, go on backwards through the written text.

    Each whole word on the way extends the hypotheses, and each suffix that may take another substitution
    joins those that are `waiting`. Returns the new `last` and `waiting`.
    """
    while slot != EMPTY:
        word, node = graph.trie[slot, VALUE], graph.trie[slot, TARGET]
        while word != EMPTY:
            last = _extend(graph, search, word, start, cost, first, last)
            word = graph.homographs[word]
        if start == 0:
            break
        if substitutions < search.substitutions and waiting < len(search.suffixes):
            suffix = search.suffixes[waiting]
            suffix.node, suffix.start, suffix.cost, suffix.substitutions = node, start, cost, substitutions
            waiting += 1
        start -= 1
        slot = find_arc(graph.trie, graph.trie_bloom, node, chars[start])
    return last, waiting


@inlined
def _expect_words(graph: Graph, search: Search, chars: np.ndarray, end: int) -> None:
    """Start to load the arcs of the written words that end here: waiting for memory is most of the search."""
    start = end - 1
    slot = find_arc(graph.trie, graph.trie_bloom, 0, chars[start])
    while slot != EMPTY:
        word = graph.trie[slot, VALUE]
        if word != EMPTY:
            for previous in search.hypotheses[search.firsts[start] : search.firsts[start + 1]]:
                expect(graph, previous.state, word)
        if start == 0:
            break
        start -= 1
        slot = find_arc(graph.trie, graph.trie_bloom, graph.trie[slot, TARGET], chars[start])


@inlined
def _read_words(graph: Graph, search: Search, chars: np.ndarray, end: int) -> int:
    """Extend by every word that ends at `end`, the written ones first. Returns the new `last`."""
    first = last = search.firsts[end]
    slot = find_arc(graph.trie, graph.trie_bloom, 0, chars[end - 1])
    if slot == EMPTY or graph.trie[slot, VALUE] == EMPTY:
        last = _extend(graph, search, UNKNOWN, end - 1, 0.0, first, last)
    empty = search.suffixes[0]
    empty.node, empty.start, empty.cost, empty.substitutions = 0, end, 0.0, 0
    waiting = min(search.substitutions, 1)
    last, waiting = _follow(graph, search, chars, slot, end - 1, 0.0, 0, first, last, waiting)

    while waiting:
        waiting -= 1
        suffix = search.suffixes[waiting]
        node, start, substitutions = suffix.node, suffix.start - 1, suffix.substitutions + 1
        spent, written = suffix.cost + search.caution, chars[start]
        if written + 1 >= len(search.bounds):
            continue
        # Most words have one or two characters, so they extend a hypothesis here or just before.
        source = max(_best_score(search, start), _best_score(search, max(start - 1, 0)))
        budget = source - spent - (_best_score(search, end) - search.head_start)
        for candidate in range(search.bounds[written], search.bounds[written + 1]):
            if search.costs[candidate] > budget:
                break
            slot = find_arc(graph.trie, graph.trie_bloom, node, search.meant[candidate])
            cost = spent + search.costs[candidate]
            last, waiting = _follow(
                graph, search, chars, slot, start, cost, substitutions, first, last, waiting
            )

    while search.hypotheses[last - 1].score < search.hypotheses[first].score - search.margin:
        last -= 1
    return last


@inlined
def _lane(search: Search, lane: int) -> Search:
    """`search` with one lane's share of the working space."""
    hypotheses, firsts = len(search.hypotheses) // LANES * lane, len(search.firsts) // LANES * lane
    return Search(
        search.beam,
        search.margin,
        search.head_start,
        search.substitutions,
        search.caution,
        search.bounds,
        search.meant,
        search.costs,
        search.hypotheses[hypotheses:],
        search.firsts[firsts:],
        search.suffixes,
    )


@inlined
def _search_lanes(graph: Graph, search: Search, chars: np.ndarray, bounds: np.ndarray) -> None:
    """Search a few sentences in turns, so that one's arcs arrive from memory while the others move on."""
    longest = 0
    for lane in range(len(bounds) - 1):
        own = _lane(search, lane)
        own.hypotheses[0].score, own.hypotheses[0].state, own.hypotheses[0].word = 0.0, INITIAL, START
        own.firsts[0], own.firsts[1] = 0, 1
        longest = max(longest, bounds[lane + 1] - bounds[lane])
    for end in range(1, longest + 1):
        for lane in range(len(bounds) - 1):
            own, sentence = _lane(search, lane), chars[bounds[lane] : bounds[lane + 1]]
            if end <= len(sentence):
                own.firsts[end + 1] = _read_words(graph, own, sentence, end)
            if end < len(sentence):
                _expect_words(graph, own, sentence, end + 1)


@inlined
def _best_hypothesis(graph: Graph, search: Search, length: int) -> tuple[int, float]:
    """The hypothesis that is best once `</s>` is read, and its score."""
    best, best_score = 0, -np.inf
    for final in range(search.firsts[length], search.firsts[length + 1]):
        _, weight, backoff, _ = advance(graph, search.hypotheses[final].state, END)
        if search.hypotheses[final].score + weight + backoff > best_score:
            best, best_score = final, search.hypotheses[final].score + weight + backoff
    return best, best_score


@inlined
def _trace(graph: Graph, search: Search, best: int, start: int, end: int, steps: np.ndarray) -> int:
    """Write the path that leads to `best`, in the sentence `start:end`. Returns its number of words."""
    hypotheses = search.hypotheses
    count, index = 0, best
    while index:
        count, index = count + 1, hypotheses[index].previous
    for position in range(count - 1, -1, -1):
        hypothesis, step = hypotheses[best], steps[position]
        best = hypothesis.previous
        _, step.weight, step.backoff, step.order = advance(graph, hypotheses[best].state, hypothesis.word)
        step.word, step.start, step.end = hypothesis.word, start + hypothesis.start, end
        end = step.start
    return count


@kernel
def decode_sentences(
    graph: Graph,
    search: Search,
    chars: np.ndarray,
    bounds: np.ndarray,
    steps: np.ndarray,
    endings: np.ndarray,
    corrected: np.ndarray,
) -> int:
    """Decode the sentences between `bounds`, and spell their paths into `corrected`. Counts the words."""
    done = 0
    for sentence in range(len(bounds) - 1):
        start, end, ending = bounds[sentence], bounds[sentence + 1], endings[sentence]
        if sentence % LANES == 0:
            _search_lanes(graph, search, chars, bounds[sentence : sentence + LANES + 1])
        own = _lane(search, sentence % LANES)
        best, ending.score = _best_hypothesis(graph, own, end - start)
        ending.backoff = advance(graph, own.hypotheses[best].state, END)[2]
        ending.steps = _trace(graph, own, best, start, end, steps[done:])
        done += ending.steps
    for step in steps[: done if search.substitutions else 0]:
        spelling = graph.spelling_bounds[step.word]
        for letter in range(graph.spelling_bounds[step.word + 1] - spelling):
            corrected[step.start + letter] = graph.spellings[spelling + letter]
    return done
