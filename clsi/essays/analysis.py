"""Reading essays: all that can be known of them before any score is seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from clsi.encoders.states import Encoder, check_encoder
from clsi.essays.features.decoded import Decoded, FeatureGroup, Profile
from clsi.essays.features.idioms import Idioms
from clsi.essays.features.links import Links
from clsi.essays.features.probe import ProbedEncoder
from clsi.essays.features.profile import GROUPS, measure
from clsi.essays.features.shingles import Shingling
from clsi.essays.features.signs import Signs
from clsi.essays.features.sparse import Rows, count_ngrams, tally
from clsi.essays.features.word_order import WordOrder
from clsi.scales.batch import Batch, digests
from clsi.storage.records import stored
from clsi.text.characters import ALPHANUMERIC, HAN, kinds_of
from clsi.text.conventions import USUAL, Conventions
from clsi.text.normalise import Normalised, bounds_of, count_within, normalise
from clsi.wfst.decoder import Decoder

# What a method's space can be made from: given the words with their surprisal, the LM's size and hash bits.
TERMS: dict[str, Callable[[Rows, int, int], Rows]] = {
    "contexts": lambda tokens, width, _: tally(tokens, width),
    "words": lambda tokens, width, _: tally(tokens._replace(values=np.ones_like(tokens.values)), width),
    "trigrams": lambda tokens, _, bits: count_ngrams(tokens.ids, tokens.bounds, 3, bits),
}


@dataclass
class Analysis(Batch):
    texts: np.ndarray  # as given
    shown_lengths: np.ndarray  # characters other than white space
    lines: np.ndarray  # that are not blank
    lengths: np.ndarray  # in characters, repeats counted once
    repeated: np.ndarray  # the share of the text that repeats an earlier passage
    repeats: Rows  # where: the offsets of the characters that count only once
    slips: Rows  # the offsets of the characters that the decoder corrects
    scorable: np.ndarray  # whether the writing is mostly Chinese
    words: Rows  # the Chinese words, in order, with their offsets
    terms: Rows  # what the method's space is made from: the context vector, or counts
    character_ngrams: Rows
    profile: Profile
    order_gains: np.ndarray
    order_pairs: np.ndarray
    sketches: np.ndarray
    embeddings: np.ndarray


@stored("analyser")
@dataclass
class Analyser:
    """Decodes each essay once, and takes every feature from that path."""

    decoder: Decoder
    rule: int
    terms: str  # a key of `TERMS`
    drops_repeats: bool
    scores_corrected: bool  # whether characters are counted as the decoder corrected them
    character_ngrams: int  # the longest that are counted
    encoder: Encoder | ProbedEncoder | None
    probe: str = "今天天气很好,我们在水边读书。"
    probe_states: np.ndarray | None = None  # what the encoder made of the probe when the model was fitted
    conventions: Conventions = USUAL
    shingling: Shingling = Shingling()
    groups: tuple[FeatureGroup, ...] = field(default_factory=lambda: (*GROUPS, Signs(), Idioms(), Links()))
    word_order: WordOrder = WordOrder()
    letters_per_character: int = 3  # Latin letters and digits that count as much as one Chinese character
    least_chinese: float = 0.5

    def normalise(self, texts: Sequence[str]) -> Normalised:
        return normalise(texts, conventions=self.conventions)

    def decode(self, given: Normalised) -> Decoded:
        paths = self.decoder.decode(given)
        starts, words = paths.steps["start"], paths.steps["word"].copy()
        tokens = Rows(np.searchsorted(starts, given.text_bounds), words, np.abs(paths.punished(self.rule)))
        text = replace(given, chars=paths.corrected) if self.scores_corrected else given
        han = kinds_of(text.chars)[starts] & HAN > 0
        return Decoded(text, given.chars, paths, tokens, han, self.decoder.wfst.graph.unigrams)

    def read(self, texts: Sequence[str], prompts: Sequence[str]) -> Analysis:
        given = self.normalise(texts)
        once = self.shingling.without_repeats(given)
        decoded, graph = self.decode(once if self.drops_repeats else given), self.decoder.wfst.graph
        text, tokens, starts = decoded.text, decoded.tokens, decoded.paths.steps["start"]
        lengths, strings, bits = np.diff(once.text_bounds), once.strings(), self.shingling.ngram_bits
        embeddings, probed = self._embed(strings), Profile()
        if isinstance(self.encoder, ProbedEncoder):
            embeddings, probed = self.encoder.parted(embeddings)
        return Analysis(
            np.array(prompts, object),
            digests(strings),
            np.array(texts, object),
            np.array([len("".join(own.split())) for own in texts]),
            np.array([sum(bool(line.strip()) for line in own.splitlines()) for own in texts]),
            lengths,
            1 - lengths / np.maximum(np.diff(given.text_bounds), 1),
            _dropped(given, once),
            _slips(decoded),
            self._chinese_share(given) >= self.least_chinese,
            decoded.words._replace(values=text.offsets[starts[decoded.han]].astype(np.float32)),
            TERMS[self.terms](tokens, len(graph.unigrams), bits),
            count_ngrams(text.chars, text.text_bounds, self.character_ngrams, bits),
            measure(self.groups, decoded) | probed,
            *self.word_order.gains(graph, decoded),
            self.shingling.sketch(once),
            embeddings,
        )

    def digests(self, texts: Sequence[str]) -> np.ndarray:
        """Those that `read` gives, without decoding."""
        return digests(self.shingling.without_repeats(self.normalise(texts)).strings())

    def _embed(self, strings: list[str]) -> np.ndarray:
        if not self.encoder:
            return np.zeros((len(strings), 0), np.float32)
        states = self.encoder.embed([self.probe, *strings])
        if self.probe_states is None:
            self.probe_states = states[0].copy()
        check_encoder(self.encoder.name, states[0], self.probe_states)
        return states[1:].reshape(len(strings), -1)

    def _chinese_share(self, text: Normalised) -> np.ndarray:
        kinds = kinds_of(text.chars)
        han, other = (count_within(kinds & kind, text.text_bounds) for kind in (HAN, ALPHANUMERIC))
        latin = count_within((kinds & ALPHANUMERIC > 0) & (text.chars < 0x80), text.text_bounds)
        return han / np.maximum(han + other - latin + latin / self.letters_per_character, 1)


def _slips(essays: Decoded) -> Rows:
    places = np.flatnonzero(essays.paths.corrected != essays.written)
    offsets = essays.text.offsets[places].astype(np.int32)
    return Rows(np.searchsorted(places, essays.text.text_bounds), offsets, np.zeros(len(places), np.float32))


def _dropped(given: Normalised, kept: Normalised) -> Rows:
    """For each text, the offsets that `given` has and `kept` lacks."""
    parts = [np.zeros(0, np.int32)] * len(given.traditional)
    for row in np.flatnonzero(np.diff(given.text_bounds) > np.diff(kept.text_bounds)):
        before, after = (text.offsets[slice(*text.text_bounds[row : row + 2])] for text in (given, kept))
        parts[row] = np.setdiff1d(before, after, assume_unique=True).astype(np.int32)
    offsets = np.concatenate([np.zeros(0, np.int32), *parts])
    return Rows(bounds_of(list(map(len, parts))), offsets, np.zeros(len(offsets), np.float32))
