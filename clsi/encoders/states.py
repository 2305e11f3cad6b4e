"""Texts as the hidden states of a frozen pretrained encoder. Only a new text needs torch."""

import functools
import logging
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clsi.encoders import pretrained
from clsi.encoders.cache import cached_arrays
from clsi.encoders.quantisation import Quantisation, like_lengths
from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.storage.records import stored
from clsi.text.characters import HAN, as_text, code_points, kinds_of

_TOKENS_A_BATCH = 2048
_FEWEST_CHINESE = 10  # characters, to judge a vocabulary by
_CHINESE_SHARE = 0.2  # of a text's characters
_KNOWN_SHARE = 0.7


@stored("encoder")
@dataclass(frozen=True)
class Encoder:
    """A pretrained model, and which of its states are read."""

    name: str  # on the model hub, or a folder
    depths: tuple[float, ...] = (1.0,)  # the layers, as shares of the model's depth
    longest_chunk: int = 512  # tokens
    limit: int | None = None  # only this many tokens of each text are read

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """The mean hidden state of each text, as (texts, layers, hidden)."""
        return np.stack(self._cached("means", texts or [""], _Network.means))[: len(texts)]

    def token_states(self, texts: Sequence[str]) -> list[np.ndarray]:
        """For each text, (tokens, features) in float16, with the layers side by side."""
        return self._cached("tokens", texts, _Network.tokens)

    def _cached(self, kind: str, texts: Sequence[str], read: Callable[..., Any]) -> list[np.ndarray]:
        version = pretrained.version(self.name)
        found = cached_arrays(
            f"{kind} {self._recipe()} {version}", texts, lambda new: read(self._network(version), self, new)
        )
        if self._known_share(texts, version) < _KNOWN_SHARE:
            logging.getLogger(__name__).warning(Message("encoders.no_chinese", name=self.name))
        return found

    def _recipe(self) -> str:
        return f"{self.depths} {self.longest_chunk} {self.limit}"

    def _network(self, version: str) -> "_Network":
        return _Network.of(self.name, version, max(self.depths), None)

    def _known_share(self, texts: Sequence[str], version: str) -> float:
        """Of the Chinese characters in `texts`, those that have a token. 1 for another language."""
        chars = code_points("".join(texts))
        chinese = chars[(kinds_of(chars) & HAN) > 0]
        if len(chinese) < max(_FEWEST_CHINESE, _CHINESE_SHARE * len(chars)):
            return 1.0
        distinct, counts = np.unique(chinese, return_counts=True)
        known = cached_arrays(
            f"vocabulary {version}",
            list(as_text(distinct)),
            lambda new: map(self._network(version).has_token, new),
            len(distinct),
        )
        return float(np.average(known, weights=counts))


@stored("quantised_encoder")
@dataclass(frozen=True)
class QuantisedEncoder(Encoder):
    """The same in faster arithmetic."""

    quantisation: Quantisation = field(default_factory=Quantisation)

    def _recipe(self) -> str:
        return f"{super()._recipe()} {self.quantisation}"

    def _network(self, version: str) -> "_Network":
        return _Network.of(self.name, version, max(self.depths), self.quantisation)


def check_encoder(name: str, found: np.ndarray, expected: np.ndarray) -> None:
    """Refuse an encoder whose reading of a text is no longer what the model was fitted on."""
    if found.shape != expected.shape or np.linalg.norm(found - expected) > 0.05 * np.linalg.norm(expected):
        raise ClsiError(Message("encoders.changed", name=name))


class _Network:
    def __init__(self, name: str, depth: float, quantisation: Quantisation | None) -> None:
        """The model as far as `depth`."""
        self.tokeniser, self.model = pretrained.load(name, "AutoModel")
        self.window = pretrained.window(self.tokeniser, self.model)
        if self.model.config.is_encoder_decoder:
            self.model = self.model.get_encoder()
        if self.model.main_input_name != "input_ids":
            raise ClsiError(Message("encoders.not_text", name=name))
        self.layers: int = self.model.config.num_hidden_layers
        pretrained.drop_layers(self.model, math.ceil(depth * self.layers))
        # The special tokens that go round a text, such as [CLS] and [SEP].
        framed = self.tokeniser("a", return_special_tokens_mask=True)
        ids, special = framed["input_ids"], framed["special_tokens_mask"]
        self.opening, self.closing = ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]
        self.quantised = quantisation is not None and quantisation.apply(
            self.model, lambda text: self._chunks(Encoder(name), text)[0]
        )
        if not self.quantised:
            pretrained.use_onednn(self.model)

    @staticmethod
    @functools.lru_cache(maxsize=1)
    def of(name: str, version: str, depth: float, quantisation: Quantisation | None) -> "_Network":
        return _Network(name, depth, quantisation)

    def means(self, encoder: Encoder, texts: list[str]) -> list[np.ndarray]:
        chunks = [(row, chunk) for row, text in enumerate(texts) for chunk in self._chunks(encoder, text)]
        sums = np.zeros((len(texts), len(encoder.depths), self.model.config.hidden_size))
        counts = np.zeros((len(texts), 1, 1))
        for position, states in self._states([chunk for _, chunk in chunks], encoder.depths):
            sums[chunks[position][0]] += states.sum(axis=0)
            counts[chunks[position][0]] += len(states)
        return list((sums / counts).astype(np.float32))

    def tokens(self, encoder: Encoder, texts: list[str]) -> list[np.ndarray]:
        chunked = [self._chunks(encoder, text) for text in texts]
        states = self._states([chunk for chunks in chunked for chunk in chunks], encoder.depths)
        halved = {position: found.reshape(len(found), -1).astype(np.float16) for position, found in states}
        ordered = (halved.pop(position) for position in range(len(halved)))
        return [np.concatenate([next(ordered) for _ in chunks]) for chunks in chunked]

    def has_token(self, char: str) -> np.ndarray:
        """False for a character that is unknown, or that is read as separate bytes."""
        return np.array(any(self.tokeniser.decode([token]).strip() == char for token in self._tokens(char)))

    def _tokens(self, text: str) -> list[int]:
        text = text.encode("utf-8", "replace").decode()  # tokenisers refuse a lone surrogate
        return self.tokeniser(
            text, add_special_tokens=False, split_special_tokens=True, verbose=False
        ).input_ids

    def _framed(self, tokens: list[int]) -> list[int]:
        return [*self.opening, *tokens, *self.closing] or [self.tokeniser.unk_token_id or 0]

    def _chunks(self, encoder: Encoder, text: str) -> list[list[int]]:
        """The fewest chunks that fit the window, of equal length so that none is a stub without context."""
        window = min(self.window, encoder.longest_chunk, encoder.limit or math.inf)
        room = int(window) - len(self.opening) - len(self.closing)
        tokens = np.array(self._tokens(text)[: room if encoder.limit else None], int)
        count = math.ceil(len(tokens) / room)
        return [self._framed(part.tolist()) for part in np.array_split(tokens, max(count, 1))]

    def _states(self, chunks: list[list[int]], depths: tuple[float, ...]) -> Iterator[tuple[int, np.ndarray]]:
        """Each chunk's position in the list, and its states as (tokens, layers, hidden)."""
        for batch in like_lengths(list(map(len, chunks)), _TOKENS_A_BATCH, not self.quantised):
            states = self._forward([chunks[position] for position in batch], depths)
            for position, padded in zip(batch, states, strict=True):
                yield position, padded[: len(chunks[position])]

    def _forward(self, chunks: list[list[int]], depths: tuple[float, ...]) -> Any:
        import torch

        ids = torch.full((len(chunks), len(chunks[0])), self.tokeniser.pad_token_id or 0)
        mask = torch.zeros_like(ids)
        for row, chunk in enumerate(chunks):
            ids[row, : len(chunk)], mask[row, : len(chunk)] = torch.tensor(chunk), 1
        device = self.model.device
        layers = [math.ceil(depth * self.layers) for depth in depths]
        with torch.inference_mode():
            output = self.model(
                input_ids=ids.to(device), attention_mask=mask.to(device), output_hidden_states=True
            )
            return torch.stack([output.hidden_states[layer] for layer in layers], dim=2).float().cpu().numpy()
