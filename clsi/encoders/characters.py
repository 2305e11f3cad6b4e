"""The working copy as a frozen masked language model reads it: one token a character."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from clsi.encoders import pretrained
from clsi.encoders.cache import cached_arrays
from clsi.encoders.quantisation import Quantisation, like_lengths
from clsi.text.characters import as_text, code_points
from clsi.text.normalise import Normalised, split
from clsi.text.passages import passage_bounds

NAME = "google-bert/bert-base-chinese"
LAYERS = (6, 8, 10, 12)
MASK = "\n"  # stands for a hidden character: no working copy has it

_TOKENS_A_BATCH = 1024
_ROWS = 256  # at a time: each has a number for every token
_WINDOW, _MARGIN = 190, 12  # characters that are read at once around masks, and those at each end for context
_SPELT = {"…": "⋯", "—": "-", MASK: "[MASK]"}  # marks that the vocabulary has in another form
_FINGERPRINT = 667_142.5  # the sum of the magnitudes in its embeddings


def is_supported(name: str) -> bool:
    """Whether this is `NAME` or a folder with a copy of it. The weights on top suit no other's states."""
    if not Path(pretrained.anchored(name)).is_dir():
        return name in (NAME, NAME.partition("/")[2])
    embeddings = pretrained.load(name, "AutoModel")[1].get_input_embeddings().weight
    return abs(embeddings.cpu().double().abs().sum().item() - _FINGERPRINT) < 1


class CharacterEncoder:
    """`name` is a hub name or a folder. The model is run only as far as the last of `layers`."""

    def __init__(
        self, name: str = NAME, quantisation: Quantisation | None = None, layers: tuple[int, ...] = LAYERS
    ) -> None:
        self.name, self.version, self.layers = name, pretrained.version(name), layers
        self.tokeniser, self.model = pretrained.load(name, "AutoModelForMaskedLM")
        pretrained.drop_layers(self.model, max(layers))
        self.width: int = self.model.config.hidden_size
        self.vocabulary: dict[str, int] = self.tokeniser.get_vocab()
        self.quantised = quantisation is not None and quantisation.apply(self.model.base_model, self._framed)
        self.recipe = f"characters {layers} {self.version}" + f" {quantisation}" * self.quantised

    def read(self, text: Normalised) -> "Reading":
        """One pass over `text`, or what the cache kept of it."""
        passages = split(text.chars, passage_bounds(text))
        states = cached_arrays(self.recipe, passages, self.states, at_once=32)
        empty = np.zeros((0, len(self.layers), self.width), np.float16)
        return Reading(self, np.concatenate([empty, *states]))

    def masked(self, texts: list[str]) -> np.ndarray:
        """The last layer's state at each `MASK`, in order."""
        windows = [(text, *own) for text in texts for own in _windows(len(text)) if MASK in text[own[1]]]

        def compute(passages: list[str]) -> list[np.ndarray]:
            states = zip(passages, self.states(passages), strict=True)
            return [own[code_points(passage) == ord(MASK), -1] for passage, own in states]

        found = cached_arrays(f"masked {self.recipe}", [text[read] for text, read, _ in windows], compute, 32)
        parts = [
            states[text.count(MASK, read.start, own.start) :][: text[own].count(MASK)]
            for (text, read, own), states in zip(windows, found, strict=True)
        ]
        return np.concatenate([np.zeros((0, self.width), np.float16), *parts])

    def tokens(self, chars: str) -> np.ndarray:
        """Each character's column among the log-probabilities: that of [UNK], where it has none."""
        unknown = self.tokeniser.unk_token_id
        return np.array([self.vocabulary.get(_SPELT.get(char, char.lower()), unknown) for char in chars], int)

    @functools.cached_property
    def characters(self) -> np.ndarray:
        """The code point of each token; 0 for a token that is not one character."""
        names = self.tokeniser.convert_ids_to_tokens(range(len(self.vocabulary)))
        return np.array([ord(name) if len(name) == 1 else 0 for name in names], np.uint32)

    def log_probabilities(self, last_states: np.ndarray) -> np.ndarray:
        """What the masked-LM head makes of states of the last layer: (states, tokens)."""
        import torch

        with torch.inference_mode():
            states = torch.from_numpy(last_states.astype(np.float32)).to(self.model.device)
            return self.model.cls(states).log_softmax(-1).cpu().numpy()

    def _framed(self, passage: str) -> list[int]:
        return [self.tokeniser.cls_token_id, *self.tokens(passage), self.tokeniser.sep_token_id]

    def states(self, passages: list[str]) -> list[np.ndarray]:
        """Those of each passage, without the cache."""
        found = dict(self._forward(passages))
        return [found[index] for index in range(len(passages))]

    def _forward(self, passages: list[str]) -> Iterator[tuple[int, np.ndarray]]:
        """Each passage's index, and its states as (characters, layers, hidden). Like lengths go together."""
        import torch

        lengths = [len(passage) + 2 for passage in passages]
        for batch in like_lengths(lengths, _TOKENS_A_BATCH, not self.quantised):
            ids = np.full((len(batch), lengths[batch[0]]), self.tokeniser.pad_token_id)
            for row, index in zip(ids, batch, strict=True):
                row[: lengths[index]] = self._framed(passages[index])
            tokens: Any = torch.from_numpy(ids).to(self.model.device)
            with torch.inference_mode():
                layers = self.model.base_model(
                    tokens, attention_mask=tokens != self.tokeniser.pad_token_id, output_hidden_states=True
                ).hidden_states
                states = torch.stack([layers[layer] for layer in self.layers], dim=2).half().cpu().numpy()
            for index, padded in zip(batch, states, strict=True):
                yield index, padded[1 : 1 + len(passages[index])]


def _windows(length: int) -> Iterator[tuple[slice, slice]]:
    """What is read at once, and the part of it that is kept. Those parts cover the text."""
    count = max(-((2 * _MARGIN - length) // (_WINDOW - 2 * _MARGIN)), 1)
    for start, end in pairwise(length * part // count for part in range(count + 1)):
        yield slice(max(start - _MARGIN, 0), end + _MARGIN), slice(start, end)


@dataclass(frozen=True)
class Reading:
    encoder: CharacterEncoder
    states: np.ndarray  # (characters, `LAYERS`, hidden) in float16, in the order of `Normalised.chars`

    def log_probabilities(self, places: np.ndarray) -> np.ndarray:
        """The natural log-probability of each token at each place, with the written character in sight."""
        return self.encoder.log_probabilities(self.states[places, -1])

    def doubts(self, places: np.ndarray, chars: np.ndarray) -> np.ndarray:
        """The natural log odds against the `chars` that stand at these places."""
        tokens, kept = self.encoder.tokens(as_text(chars)), np.zeros(len(places))
        for start in range(0, len(places), _ROWS):
            own = slice(start, start + _ROWS)
            kept[own] = np.take_along_axis(self.log_probabilities(places[own]), tokens[own, None], 1)[:, 0]
        return np.log(1e-7 - np.expm1(kept)) - kept
