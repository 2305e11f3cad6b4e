"""Reading essays: all that can be known of them before any score is seen."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import xxhash

from clsi.scoring.profile import Profile, measure
from clsi.scoring.settings import Settings
from clsi.scoring.shingles import sketch, without_repeats
from clsi.scoring.sparse import Rows, count_ngrams, tally
from clsi.scoring.word_order import order_gains
from clsi.storage.records import stored
from clsi.text.characters import ALPHANUMERIC, HAN, kinds_of
from clsi.text.normalise import Normalised, count_within, normalise
from clsi.wfst.confusions import Confusions
from clsi.wfst.decoder import Decoder
from clsi.wfst.transducer import Wfst

_BATCH = 150_000  # characters analysed at a time
_LETTERS_PER_CHARACTER = 3  # Latin letters and digits that count as much as one Chinese character
_WITNESS = "今天天气很好,我们在水边读书。"  # part of the file format


@dataclass
class Material:
    """Texts as a method reads them. Every field has a row for each text."""

    prompts: np.ndarray  # "" for none
    digests: np.ndarray  # equal for texts that differ only in form

    def __len__(self) -> int:
        return len(self.prompts)

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(*(_take(getattr(self, field.name), rows) for field in dataclasses.fields(self)))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(
            *(_join([getattr(part, field.name) for part in parts]) for field in dataclasses.fields(cls))
        )

    @property
    def scorable(self) -> np.ndarray:
        return np.ones(len(self), bool)


def _take(column: Any, rows: np.ndarray) -> Any:
    if isinstance(column, dict):
        return {name: values[rows] for name, values in column.items()}
    return column.take(rows) if isinstance(column, Rows) else column[rows]


def _join(columns: list[Any]) -> Any:
    if isinstance(columns[0], dict):
        return {name: np.concatenate([column[name] for column in columns]) for name in columns[0]}
    return Rows.join(columns) if isinstance(columns[0], Rows) else np.concatenate(columns)


@dataclass
class Analysis(Material):
    lengths: np.ndarray  # in characters, repeats counted once
    repeated: np.ndarray  # the share of the text that repeats an earlier passage
    chinese: np.ndarray  # the share of the writing that is in Chinese characters
    words: Rows  # the Chinese words, in order
    terms: Rows  # what the method's space is made from: the context vector, or counts
    character_ngrams: Rows
    profile: Profile
    order_gains: np.ndarray
    order_pairs: np.ndarray
    sketches: np.ndarray
    embeddings: np.ndarray

    @property
    def scorable(self) -> np.ndarray:
        return self.chinese >= 0.5


@stored("reader")
@dataclass
class Reader:
    """Decodes each essay once, and takes every feature from that path."""

    settings: Settings
    wfst: Wfst
    confusions: Confusions | None  # with a table, the decoder runs in Modified mode
    witness_states: np.ndarray | None = None  # what the encoder made of `_WITNESS` when the model was fitted

    def read(self, texts: Sequence[str], prompts: Sequence[str]) -> Analysis:
        method, width = self.settings.method, len(self.wfst.graph.unigrams)
        given = normalise(texts)
        once = without_repeats(given)
        text = once if method == "combined" else given
        paths = Decoder(self.wfst, self.confusions, self.settings.beam).decode(text)
        starts, words = paths.steps["start"], paths.steps["word"].copy()
        tokens = Rows(
            np.searchsorted(starts, text.text_bounds), words, np.abs(paths.punished(self.settings.rule))
        )
        han = kinds_of(text.chars)[starts] & HAN > 0

        if method == "glsa":
            terms = count_ngrams(words, tokens.bounds, 3)
        elif method in ("lsi", "rlsi", "lda"):
            terms = tally(tokens._replace(values=np.ones_like(tokens.values)), width)
        else:
            terms = tally(tokens, width)
        lengths, strings = np.diff(once.text_bounds), once.strings()
        return Analysis(
            np.array(prompts, object),
            digests(strings),
            lengths,
            1 - lengths / np.maximum(np.diff(given.text_bounds), 1),
            _chinese_share(given),
            tokens.where(han),
            terms,
            count_ngrams(text.chars, text.text_bounds, 2 if method == "combined" else 0),
            measure(text, paths, tokens, han, self.wfst.graph.unigrams),
            *order_gains(self.wfst.graph, paths, tokens, han),
            sketch(once),
            self._embed(strings),
        )

    def _embed(self, strings: list[str]) -> np.ndarray:
        if not self.settings.encoder or self.settings.method != "combined":
            return np.zeros((len(strings), 0), np.float32)
        from clsi.scoring.encoder import check_encoder, embed

        states = embed(self.settings.encoder, [_WITNESS, *strings])
        if self.witness_states is None:
            self.witness_states = states[0].copy()
        check_encoder(self.settings.encoder, states[0], self.witness_states)
        return states[1:].reshape(len(strings), -1)


def digests(texts: Iterable[str]) -> np.ndarray:
    return np.array([xxhash.xxh3_64_intdigest(text.encode("utf-8", "replace")) for text in texts], np.uint64)


def batches(pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[list[str], list[str]]]:
    """(text, prompt) pairs as lists of texts and of prompts, of a size that stays in cache."""
    texts: list[str] = []
    prompts: list[str] = []
    size = 0
    for text, prompt in pairs:
        texts.append(text)
        prompts.append(prompt)
        size += len(text) + 100
        if size >= _BATCH:
            yield texts, prompts
            texts, prompts, size = [], [], 0
    if texts:
        yield texts, prompts


def _chinese_share(text: Normalised) -> np.ndarray:
    kinds = kinds_of(text.chars)
    han, other = (count_within(kinds & kind, text.text_bounds) for kind in (HAN, ALPHANUMERIC))
    latin = count_within((kinds & ALPHANUMERIC > 0) & (text.chars < 0x80), text.text_bounds)
    return han / np.maximum(han + other - latin + latin / _LETTERS_PER_CHARACTER, 1)
