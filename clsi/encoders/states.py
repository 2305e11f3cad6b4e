"""Texts as the hidden states of a frozen pretrained encoder. Only a new text needs torch."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clsi.encoders import pretrained
from clsi.encoders.cache import cached_arrays
from clsi.errors import ClsiError
from clsi.storage.records import stored

_TOKENS_A_BATCH = 2048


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
        recipe = f"{kind} {self.depths} {self.longest_chunk} {self.limit} {version}"
        return cached_arrays(recipe, texts, lambda new: read(_Network.of(self.name, version), self, new))


def check_encoder(name: str, found: np.ndarray, expected: np.ndarray) -> None:
    """Refuse an encoder whose reading of a text is no longer what the model was fitted on."""
    if found.shape != expected.shape or np.linalg.norm(found - expected) > 0.05 * np.linalg.norm(expected):
        raise ClsiError(
            f"the encoder {name} has changed since this model was fitted. Restore it, or fit again."
        )


class _Network:
    def __init__(self, name: str) -> None:
        self.tokeniser, self.model = pretrained.load(name, "AutoModel")
        config = self.model.config
        if config.is_encoder_decoder:
            self.model = self.model.get_encoder()
        if self.model.main_input_name != "input_ids":
            raise ClsiError(f"cannot use {name} as an encoder: it is not a model of text.")
        pretrained.use_onednn(self.model)
        self.window = min(
            self.tokeniser.model_max_length, getattr(config, "max_position_embeddings", math.inf)
        )
        # The special tokens that go round a text, such as [CLS] and [SEP].
        framed = self.tokeniser("a", return_special_tokens_mask=True)
        ids, special = framed["input_ids"], framed["special_tokens_mask"]
        self.opening, self.closing = ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]

    @staticmethod
    @functools.lru_cache(maxsize=1)
    def of(name: str, version: str) -> "_Network":
        return _Network(name)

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
        waiting = sorted(range(len(chunks)), key=lambda position: -len(chunks[position]))
        while waiting:
            size = _TOKENS_A_BATCH // len(chunks[waiting[0]])
            batch, waiting = waiting[:size], waiting[size:]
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
        layers = [math.ceil(depth * self.model.config.num_hidden_layers) for depth in depths]
        with torch.inference_mode():
            output = self.model(
                input_ids=ids.to(device), attention_mask=mask.to(device), output_hidden_states=True
            )
            return torch.stack([output.hidden_states[layer] for layer in layers], dim=2).float().cpu().numpy()
